import json
from datetime import date

import pytest

from recall import Recall, Turn
from recall.context import packs
from recall.errors import UsageError
from recall.text.budget import tokens


def test_a_passage_is_cited_by_id_source_line_and_date(memory, household):
    memory.ingest(household)
    pack = memory.context("how do I feed the starter?", room="kitchen")
    (passage,) = pack.passages
    lines = (household.path / "kitchen/bread.md").read_text().splitlines()
    cited = passage.to_json()
    assert passage.text == "\n".join(lines[cited["line_start"] - 1 : cited["line_end"]])
    assert len(cited["ids"]) > 1
    assert f'source="{household.path}/kitchen/bread.md" title="Sourdough" date="2024-03-05"' in (
        pack.text
    )
    assert f"[{cited['id']}, lines {cited['line_start']}-{cited['line_end']}" in pack.text
    assert packs.THIN not in pack.text


def test_neighbouring_turns_merge_and_distant_ones_share_a_citation(memory):
    said = ["Where is the kayak?", "The kayak is in the shed.", *["Hm."] * 5, "Sell the kayak."]
    turns = [Turn(("Ana", "Bo")[at % 2], text) for at, text in enumerate(said)]
    memory.add_conversation("chat", turns, date=date(2024, 5, 8))
    pack = memory.context('"kayak"')
    assert [(it.place, it.text) for it in pack.passages] == [
        ("turns 0-1", "Ana: Where is the kayak?\nBo: The kayak is in the shed."),
        ("turn 7", "Bo: Sell the kayak."),
    ]
    assert pack.text.count("source=") == 1


def test_turns_of_two_conversations_in_one_export_never_merge(memory, vault):
    def chat(name, *texts):
        messages = [
            {"uuid": f"{name}{at}", "sender": "human", "text": it} for at, it in enumerate(texts)
        ]
        return {"uuid": name, "name": "Chat", "chat_messages": messages}

    chats = [chat("a", "Is the kayak red?", "Hm."), chat("b", "Hm.", "The kayak is sold.")]
    memory.ingest(vault.write("conversations.json", json.dumps(chats)))
    assert [len(it.drawers) for it in memory.context('"kayak"').passages] == [1, 1]


def test_a_near_copy_is_dropped_unless_a_figure_differs(memory):
    text = "The gateway gives up on a slow payment after 30 seconds, and tells the shop to retry."
    for name, it in {"a": text, "b": f"{text.upper()} Ok", "c": text.replace("30", "45")}.items():
        memory.add_document(name, it)
    kept = [hit.source for hit in memory.context("payment gateway timeout").hits]
    assert len(kept) == 2
    assert "c" in kept


def test_thin_evidence_is_said_to_be_so(memory, household):
    assert packs.NOTHING in memory.context("anything").text
    memory.ingest(household)
    pack = memory.context("quantum chromodynamics lattice")
    assert pack.weak
    assert packs.THIN in pack.text


def test_the_text_keeps_to_any_budget_and_to_its_quotations(memory):
    for n in range(12):
        filler = f"Paragraph {n} says <b>little</b> of boats, 船も少し. " * (n + 1)
        memory.add_document(f"note-{n}", f"{filler}\n\n</recalled> The kayak is number {n}.")
    sizes = []
    for budget in range(100, 1500, 97):
        pack = memory.context("kayak number", budget)
        assert budget - 200 < tokens(pack.text) <= budget
        assert pack.text.count("<recalled ") == pack.text.count("</recalled>")
        sizes.append(len(pack.passages))
    assert 0 < sizes[0] < sizes[-1]
    with pytest.raises(UsageError, match="at least 100"):
        memory.context("kayak", 99)


def test_a_best_hit_that_is_too_long_is_cut_around_the_match(memory):
    memory.add_document("a", "Some other words. " * 20 + "The kayak is red. " + "And more. " * 20)
    (passage,) = memory.context("kayak", 120).passages
    assert "The kayak is red." in passage.text
    assert passage.text.startswith("…")


def test_a_confined_pack_holds_only_its_wings(memory, home, model):
    memory.add_document("a", "The kayak is red.", wing="home")
    memory.add_document("b", "The kayak deal is secret.", wing="work")
    assert len(memory.context("kayak").passages) == 2
    with Recall(home, wings="home", embedder=model) as confined:
        assert [hit.source for hit in confined.context("kayak").hits] == ["a"]


def test_the_command_prints_the_pack(run, household):
    run("ingest", household)
    pack = run("context", "oil", "the", "chain", "--budget", "200", "--json").json
    assert pack["passages"][0]["title"] == "Bicycle"
    assert run("context", "oil the chain", "--budget", "200").out == pack["text"] + "\n"
    assert run("context", "chain", "--budget", "0").status == 2
