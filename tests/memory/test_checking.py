import io
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall import Recall
from recall.errors import UsageError
from recall.memory.checking import drafts

ILVANE = "---\naliases: [the Heron]\neyes: green\nlives in: Karsholm\nupdated: 2024-01-05\n---\n"


@pytest.fixture(scope="module")
def known(tmp_path_factory, shared_model):
    notes = tmp_path_factory.mktemp("notes")
    (notes / "Ilvane.md").write_text(ILVANE)
    (notes / "Ilvano.md").write_text("A note without properties.\n")
    with Recall(tmp_path_factory.mktemp("home"), embedder=shared_model) as memory:
        memory.ingest(notes)
        add = memory.facts.add
        add("Mara Voss", "lives_in", "Lisbon", since="2015-01-01", until="2021-06-01")
        add("Mara Voss", "lives_in", "Porto", since="2021-06-01")
        add("Mara Voss", "born", "1990-05-03")
        add("Mara Voss", "married_to", "Tobias")
        add("Ribeira", "part of", "Porto")
        add("billing", "uses", "PostgreSQL")
        add("billing", "uses", "Redis")
        add("billing", "port", "8080")
        add("billing", "timeout", "30 seconds")
        yield memory


def kinds(report):
    return [it.kind for it in report.findings]


@pytest.mark.parametrize(
    ("draft", "kind"),
    [
        ("Mara lives in Berlin.", "contradiction"),
        ("- **[[Mara Voss]]**, our designer, resides in Berlin", "contradiction"),
        ("Mara doesn’t live in Porto.", "contradiction"),
        ("In 2018, Mara lived in Porto.", "contradiction"),
        ("Mara was born on the fourth of May.", "contradiction"),
        ("Tobias is married to Lena.", "contradiction"),
        ("Billing listens on port `9090`.", "contradiction"),
        ("The timeout of billing is sixty seconds.", "contradiction"),
        ("Billing no longer uses Redis.", "contradiction"),
        ("He met the Heron's blue eyes.", "contradiction"),
        ("It was late. It was cold. It had rained. Ilvane lived in Oslo.", "contradiction"),
        ("I asked Mara, who lives in Berlin, to come.", "contradiction"),
        ("Mara is married to Amber.", "contradiction"),
        ("Mara still lives in Lisbon.", "expired"),
        ("Ilvaine took the helm.", "near-miss"),
        ("Then Maria Voss called.", "near-miss"),
        ("Maria lives in Porto.", "near-miss"),
        ("We chose it [0123456789abcdef].", "gone"),
    ],
)
def test_findings(known, draft, kind):
    assert kinds(known.check(draft)) == [kind]


@pytest.mark.parametrize(
    "draft",
    [
        "Mara lives in Portugal. Mara lives in Ribeira. Mara lives in fear.",
        "Mara lived in Lisbon. Mara used to live in Oslo. Mara no longer lives in Lisbon.",
        "In 2018, Mara lived in Lisbon.",
        "So Mara lives in Berlin? If Mara lives in Berlin, write. Mara will live in Oslo.",
        "A friend of Mara lives in Berlin. Mara's brother lives in Oslo.",
        '"Mara lives in Berlin," he lied.\n\n> Mara lives in Oslo.',
        "~~~\nMara lives in Berlin.\n~~~\n- a\n  ```\n  Ilvaine\n  ```\n<!-- Ilvaine -->",
        "Mara was born on May 3rd, 1990. Mara was born in 1990. Mara was born in Graz.",
        "Billing uses Postgres. Billing uses Redis. Billing does not use Redis for sessions.",
        "Billing's port is 8,080. In staging, billing's port is 90. Billing's timeout is 30000 ms.",
        "Ilvane's eyes were emerald. Ilvane's eyes were shut. Ilvane was updated on 2025-01-01.",
        "Ilvane had a black eye. Ilvane's eyes were red with weeping.",
        "Mars rose, and Maria and Ilvano saw it from the Ports. Call `Ilvaine`.",
        "See commit (3f2a9c1d4b5e6f70), 0af7651916cd43dd and [4111111111111111].",
        "",
    ],
)
def test_no_false_alarm(known, draft):
    assert known.check(draft).findings == ()


def test_another_object_of_an_open_predicate_is_only_unconfirmed(known):
    report = known.check("Billing uses Kafka. Billing uses Redis.")
    assert (report.findings, len(report.unconfirmed), report.confirmed) == ((), 1, 1)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_finding_has_its_line_and_a_citation_that_can_be_shown(known, end):
    draft = "\ufeff---\na: b\n---\n```\nx\n```\nSo far so good, and\nIlvane's eyes\nare blue.\n"
    draft += "Mara lives in Lisbon\nMara lives in Porto"
    eyes, home = known.check(draft.replace("\n", end)).findings
    assert (eyes.line, home.line, home.says) == (8, 10, "Mara lives in Lisbon")
    assert "eyes: green" in known.show(eyes.citation.id).hit.text
    assert "Lisbon" in known.show(home.citation.id).hit.text
    assert "2021-06-01" in home.message
    assert "Porto" in home.message


def test_as_of_another_day(known):
    draft = "Mara lives in Lisbon.\nMara lives in Porto."
    assert [it.line for it in known.check(draft, as_of="2018-01-01").findings] == [2]
    with pytest.raises(UsageError, match="as_of"):
        known.check(draft, as_of="soonish")


def test_other_languages_are_told_so_and_their_words_are_no_slips(known):
    report = known.check(
        "Die Porte stand offen, und niemand wusste, ob Maria Voss noch kommen würde."
    )
    assert [it.message for it in report.findings] == ["Maria is not a known name; Mara is."]
    assert "English" in report.notes[0]


def test_a_declined_name_is_no_slip(memory):
    memory.facts.add("Мария Иванова", "живёт в", "Казани")
    report = memory.check("Вчера книгу Марии Иванова не нашла.\nМария Ивонова приехала домой.")
    assert [(it.kind, it.line) for it in report.findings] == [("near-miss", 2)]


@given(
    st.lists(st.sampled_from([*"\n\n \"'`*[]|>.,-#\0", "Mara", " lives in ", "not", "3", "May"]))
)
def test_any_text_is_read_and_keeps_its_lines(known, pieces):
    draft = "".join(pieces)
    assert len(drafts.prose_lines(draft)) == draft.count("\n") + 1
    assert all(1 <= it.line <= draft.count("\n") + 1 for it in known.check(draft).findings)


def test_a_plain_word_contradicts_only_if_it_is_known_as_a_value(memory):
    memory.facts.add("Atlas", "status", "active")
    memory.facts.add("Orion", "status", "archived")
    report = memory.check("Atlas's status is archived.\nAtlas's status is unclear.")
    assert [it.line for it in (*report.findings, *report.unconfirmed)] == [1, 2]
    assert kinds(report) == ["contradiction"]


def test_a_word_in_common_confirms_nothing(memory):
    memory.facts.add("Ana", "lives in", "New York")
    report = memory.check("Ana lives in New Delhi.")
    assert (report.confirmed, len(report.unconfirmed)) == (0, 1)


def test_a_shared_first_name_means_nobody(memory):
    memory.facts.add("Ana Reis", "lives in", "Porto")
    assert kinds(memory.check("Ana lives in Oslo.")) == ["contradiction"]
    memory.facts.add("Ana Berg", "works at", "Fernwood")
    assert kinds(memory.check("Ana lives in Oslo.")) == []


def test_front_matter_counts_as_it_is_now_unless_a_fact_overrules_it(memory, vault):
    draft = "Ilvane has blue eyes."
    memory.ingest(vault.fill({"Ilvane.md": ILVANE}))
    assert kinds(memory.check(draft)) == ["contradiction"]
    assert kinds(memory.check(draft, front_matter=False)) == []
    vault.write("Ilvane.md", ILVANE.replace("green", "blue"))
    assert memory.check(draft).confirmed == 1
    memory.facts.add("Ilvane", "eye colour", "grey")
    assert "grey" in memory.check(draft).findings[0].message


def test_a_note_that_became_private_is_not_quoted(memory, vault):
    memory.ingest(vault.fill({"Ilvane.md": ILVANE}))
    vault.write("Ilvane.md", ILVANE.replace("eyes:", "private: true\neyes:"))
    assert memory.check("Ilvaine has blue eyes. They sailed for Karsholme.").findings == ()


def test_cited_drawers(memory):
    old = memory.remember("We deploy on Fridays.")
    new = memory.remember("We deploy on Mondays.", replaces=old.id)
    candidate = memory.lessons.propose("Deploy early.")
    report = memory.check(f"[{new.id}]\n[{old.id}]\n[{candidate.id}]")
    assert [(it.kind, it.line) for it in report.findings] == [("replaced", 2)]


def test_nothing_comes_from_another_wing(memory, vault, home, model):
    memory.ingest(vault.fill({"Ilvane.md": ILVANE}), wing="novel")
    memory.facts.add("Mara", "lives in", "Porto", wing="novel")
    memory.facts.add("Piet", "lives in", "Delft", wing="work")
    draft = "Ilvane has blue eyes.\nMara lives in Oslo.\nPiet lives in Oslo.\nAsk Ilvaine."
    assert len(memory.check(draft).findings) == 4
    with Recall(home, embedder=model, wings=["work"]) as confined:
        for report in (confined.check(draft), memory.check(draft, wing="work")):
            assert ([it.line for it in report.findings], report.facts) == ([3], 1)
        with pytest.raises(UsageError, match="no wing 'novel'; the nearest is 'work'"):
            confined.check(draft, wing="novel")


def test_the_command(run, vault, monkeypatch):
    run("fact", "add", "Zoë", "lives_in", "Porto")
    wrong = vault.write("draft.md", "# Plan\r\n\r\nZoë lives in Oslo.\r\n".encode("utf-16"))
    outcome = run("check", wrong)
    assert (outcome.status, outcome.out.splitlines()[0]) == (
        1,
        f"{wrong}:3: contradiction: Zoë lives in Oslo.",
    )
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Zoe lives in Porto.")))
    outcome = run("check", "-", "--json")
    assert (outcome.status, outcome.json["findings"], outcome.json["confirmed"]) == (0, [], 1)


@pytest.mark.parametrize("name", ["missing.md", "packed.docx", "."])
def test_the_command_refuses_what_it_cannot_read(run, vault, name):
    vault.write("packed.docx", b"PK\3\4\0\0")
    outcome = run("check", vault.path / name)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
