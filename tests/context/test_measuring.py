import json
from dataclasses import replace

from recall import Turn
from recall.eval import packing
from recall.eval.tasks import Question


def test_only_a_whole_turn_counts_as_held(memory):
    long = " ".join(f"Sentence {n} is about the kayak." for n in range(60))
    memory.add_conversation("chat", [Turn("Ana", long), Turn("Bo", "The kayak is red.")])
    question = Question("q", "kayak", {"turn": {"chat#0": 1, "chat#1": 1}})
    *parts, short = memory.show(memory.search("kayak")[0].id, source=True).drawers
    assert packing.share_held(memory, question, [*parts, short]) == 1
    assert packing.share_held(memory, question, [*parts[1:], short]) == 0.5
    assert packing.share_held(memory, question, [replace(short, text="The kayak…")]) == 0


def test_the_bench_sets_packs_against_a_search_that_pays_for_its_citations(run, vault):
    turns = [
        {"speaker": "Ana", "dia_id": f"D1:{n}", "text": f"My kayak number {n} is red."}
        for n in range(30)
    ]
    asked = {"question": "Ana's kayaks?", "category": 1, "evidence": [it["dia_id"] for it in turns]}
    sessions = {"session_1": turns, "session_1_date_time": "1:56 pm on 8 May, 2023"}
    data = vault.write("locomo.json", json.dumps([{"conversation": sessions, "qa": [asked]}]))
    figures = run("bench", "locomo", "--data", str(data), "--json").json["metrics"]
    assert 0 < figures["cut@1000"] < figures["pack@1000"] == 1
    assert "search, cut off" in run("bench", "locomo", "--data", str(data)).out
