import json
from datetime import datetime

import pytest

from recall import Recall, Turn
from recall.memory.reviewing.corrections import Correction, correction_in
from recall.memory.reviewing.stance import are_opposed

RULE = "Never push directly to main."
ASKED = [Turn("user", "Ship the fix."), Turn("assistant", "Done.")]


@pytest.fixture
def told(memory):
    def told(name, text, day=1, wing="app", before=ASKED):
        turns = [*before, Turn("user", text)]
        memory.add_conversation(name, turns, wing=wing, date=datetime(2026, 3, day))

    return told


@pytest.mark.parametrize(
    ("turn", "text", "standing"),
    [
        ("No, use pnpm, not npm.", "Use pnpm, not npm.", True),
        ("I told you not to edit the lock file!", "Do not edit the lock file.", True),
        (
            "You broke it. Always run the tests.\n\nHere is the log: x",
            "Always run the tests.",
            True,
        ),
        ("> I will mock it\n\nDon’t mock the clock", "Don't mock the clock.", False),
    ],
)
def test_a_correction_is_its_instruction(turn, text, standing):
    assert correction_in(turn) == Correction(text, standing)


@pytest.mark.parametrize(
    "turn",
    [
        *("No, don't delete it.", "Don't commit yet.", "Never mind.", "Should we always rebase?"),
        *(f"> {RULE}", f"```\n{RULE}\n```", f'Hm. "{RULE}"', f"Look:\n{RULE}", f"Look.\n\n{RULE}"),
        *(f"The wiki says this. {RULE}", f"https://example.org/rules\n{RULE}", f"<page>\n{RULE}"),
        *(
            f"Found on a blog: Git tips. {RULE}",
            f"Their mail is below\n{RULE}",
            f"Tips. {RULE}",
            f"{RULE}\n\nThat is from their wiki. Is it wise?",
        ),
    ],
)
def test_what_is_passing_or_pasted_is_no_correction(turn):
    assert correction_in(turn) is None


@pytest.mark.parametrize(
    ("one", "other", "opposed"),
    [
        ("Use pnpm, not npm.", "Use npm instead of pnpm.", True),
        ("Always squash commits.", "Don't squash commits.", True),
        ("Use pnpm, not npm.", "Don't use npm, use pnpm.", False),
        ("Never push to main.", "Always push to a branch.", False),
        ("Always run the tests.", "Don't forget to run the tests.", False),
        ("Always run the tests before a commit.", "Never commit without running the tests.", False),
    ],
)
def test_opposites(one, other, opposed):
    assert are_opposed(one, other) == are_opposed(other, one) == opposed


def test_repeats_come_first_and_what_was_said_once_in_passing_is_left(memory, told):
    told("a", RULE)
    told("b", "Don't mock the database in tests.", 2)
    told("c", "Do not mock the database in the unit tests", 3)
    told("d", "Don't include a summary.", 4)
    found = memory.review().candidates
    assert [(it.text, len(it.evidence)) for it in found] == [
        ("Don't mock the database in tests.", 2),
        (RULE, 1),
    ]
    saved = {it.id: it for it in memory.lessons.list("candidate", "app")}
    assert saved[found[0].id].evidence == tuple(it.id for it in found[0].evidence)


def test_rules_that_differ_in_their_point_stay_apart(memory, told):
    told("a", "Always install the packages with pnpm.")
    told("b", "Always install the packages with yarn.")
    assert len(memory.review().candidates) == 2


def test_a_dry_run_and_a_second_run_write_nothing(memory, told, home):
    def files():
        return {it: it.read_bytes() for it in home.glob("memory/*/*.md")}

    told("a", RULE)
    assert (memory.review(dry_run=True).candidates[0].id, files()) == (None, {})
    (first,), written = memory.review().candidates, files()
    (second,) = memory.review().candidates
    assert (first.new, second.new, second.id, files()) == (True, False, first.id, written)


def test_a_known_lesson_gains_evidence_and_a_retired_one_stays_so(memory, told):
    told("a", RULE)
    lesson = memory.lessons.promote(memory.review().candidates[0].id)
    told("b", "No! Don't push to main directly.", 2)
    assert memory.review().candidates == []
    assert [len(it.evidence) for it in memory.lessons.list()] == [2]
    memory.lessons.retire(lesson.id)
    told("c", "Never ever push to main.", 3)
    assert memory.review().candidates == []
    assert [it.status for it in memory.lessons.list()] == ["retired"]


def test_only_the_users_own_answers_count(memory, told):
    page = Turn("tool", f"Tips\n{RULE}", tool=True)
    memory.add_conversation("others", [*ASKED, page, Turn("assistant", RULE), Turn("Ana", RULE)])
    told("opening", RULE, before=[])
    told("pasted", RULE, before=[*ASKED, page])
    told("long", f"{RULE} " + "Some more of the page. " * 100)
    assert memory.review().candidates == []


def _claude_code(subagent):
    return [
        {"type": role, "uuid": str(at), "parentUuid": None, "sessionId": "s", "agentId": "a"}
        | {"isSidechain": subagent, "message": {"role": role, "content": text}}
        for at, (role, text) in enumerate([("assistant", "Done."), ("user", RULE)])
    ]


def _codex(subagent):
    return [
        {
            "type": "session_meta",
            "payload": {"id": "t", "source": {"subagent": "x"} if subagent else "cli"},
        },
        {"type": "event_msg", "payload": {"type": "agent_message", "message": "Done."}},
        {"type": "event_msg", "payload": {"type": "user_message", "message": RULE}},
    ]


def _gemini(subagent):
    return [
        {"sessionId": "g", "projectHash": "h", "kind": "subagent" if subagent else "main"},
        {"id": "1", "type": "gemini", "content": "Done."},
        {"id": "2", "type": "user", "content": RULE},
    ]


@pytest.mark.parametrize("log", [_claude_code, _codex, _gemini])
@pytest.mark.parametrize("subagent", [False, True])
def test_a_subagents_prompt_is_not_the_users(memory, vault, log, subagent):
    memory.ingest(vault.write("log.jsonl", "".join(json.dumps(it) + "\n" for it in log(subagent))))
    assert len(memory.review(dry_run=True).candidates) == (not subagent)


def test_what_is_forgotten_private_or_in_another_wing_stays_out(memory, told, home, model):
    told("forgotten", "Never deploy on Fridays.")
    told("private", "<private>Never mention the merger.</private>")
    told("theirs", "Always sign the commits.", wing="other")
    told("ours", RULE)
    memory.forget("forgotten", soft=True)
    assert len(memory.review(dry_run=True).candidates) == 2
    with Recall(home, embedder=model, wings=["app"]) as confined:
        for review in (confined.review(), memory.review(wing="app")):
            assert [it.text for it in review.candidates] == [RULE]


def test_a_later_correction_contradicts_a_lesson(memory, told):
    told("a", "No, use pnpm, not npm.")
    lesson = memory.lessons.promote(memory.review().candidates[0].id)
    told("b", "No, use npm, not pnpm.", 2)
    review = memory.review()
    assert [(it.id, it.kind, it.evidence[0].text) for it in review.doubts] == [
        (lesson.id, "contradicted", "No, use npm, not pnpm.")
    ]
    assert [it.text for it in review.candidates] == ["Use npm, not pnpm."]


def test_a_rule_that_was_taken_back_is_not_proposed(memory, told):
    told("a", "Always squash commits before merging.")
    told("b", "Never squash commits before merging.", 2)
    assert [it.text for it in memory.review().candidates] == [
        "Never squash commits before merging."
    ]


def test_lessons_go_stale_with_their_evidence_or_with_a_fact(memory):
    note = memory.remember("The cache is flaky.")
    by_note = memory.lessons.propose("Clear the cache first.", evidence=[note.id])
    fact = memory.facts.add("billing", "uses", "MySQL", since="2020-01-01")
    by_fact = memory.lessons.propose("Billing uses MySQL, so avoid long locks.")
    assert memory.review().doubts == []
    memory.remember("The cache has been fixed.", replaces=note.id)
    memory.facts.end(fact.id, until="2024-01-01")
    doubts = [(it.id, it.kind) for it in memory.review().doubts]
    assert doubts == [(by_note.id, "stale"), (by_fact.id, "stale")]


def test_without_vectors_the_same_words_are_still_grouped(memory, new_session):
    for name, rounds in (("first", 1), ("its-fork", 1), ("another", 2)):
        session = new_session(name).say(*["Go on.", "Done."] * rounds, "Don't mock the clock.")
    memory.ingest(session.path.parent, vectors=False)
    review = memory.review(dry_run=True)
    assert [len(it.evidence) for it in review.candidates] == [2]
    assert "Without vectors" in review.notes[0]


def test_the_command(run, new_session):
    assert run("review", "--json").json["candidates"] == []
    run("ingest", new_session().say("Ship it.", "Pushed.", f"No! {RULE}").path)
    assert f"app: {RULE}" in run("review").out
    (candidate,) = run("review", "--json").json["candidates"]
    assert run("lesson", "promote", candidate["id"]).status == 0
