import io
from contextlib import closing

import apsw
import pytest

from recall import RecallError, Turn, UsageError
from recall.store import erasure

SECRET = "The gnome hides zanzibar under its hat."


@pytest.fixture
def places(memory, vault, new_session):
    """The same sentence's place in each kind of source, among enough others to share pages."""
    vault.fill({f"{n}.md": f"Filler number {n}." for n in range(200)})

    def note():
        return vault.write("note.md", f"## Kept\n\nQuinces ripen late.\n\n## Other\n\n{SECRET}")

    def transcript():
        return new_session().say("Quinces ripen late.", SECRET).path

    def added():
        memory.add_conversation("chat", [Turn("Ana", "Quinces ripen late."), Turn("Bo", SECRET)])
        return "chat"

    def place(kind):
        origin = {"note": note, "transcript": transcript, "added": added}[kind]()
        memory.ingest(vault, *([] if kind == "added" else [origin]))
        return origin

    return place


def found(memory, query):
    return [hit.text for hit in memory.search(query, 999) if query in hit.text]


@pytest.mark.parametrize("kind", ["note", "transcript", "added"])
@pytest.mark.parametrize("how", ["source", "drawer", "source of drawer", "wing"])
def test_it_is_in_no_byte_and_stays_out(memory, home, places, traces, kind, how):
    origin = places(kind)
    hit = memory.search("zanzibar")[0]
    if kind == "note":
        memory.within(origin).close()
    report = {
        "source": lambda: memory.forget(origin),
        "drawer": lambda: memory.forget(hit.id),
        "source of drawer": lambda: memory.forget(hit.id, source=True),
        "wing": lambda: memory.forget(wing=hit.wing),
    }[how]()
    assert (f"the file {origin}" in report.remains) == (kind != "added")
    assert "backups" in report.remains[-1]
    for step in (memory.verify, memory.sync, memory.rebuild):
        step()
        assert traces("zanzibar") == traces("gnome") == []
        assert bool(found(memory, "Quinces")) == (how == "drawer")
    if kind == "note":
        with memory.within(origin) as folder:
            assert not found(folder, "zanzibar")
    assert memory.verify().ok


def test_a_forgotten_drawer_stays_out_when_its_note_is_cut_differently(memory, vault, traces):
    memory.ingest(vault.fill({"a.md": f"## One\n\nFirst.\n\n## Two\n\n{SECRET}\nPIN 4711"}))
    memory.forget(memory.search("zanzibar")[0].id)
    memory.ingest(vault.fill({"a.md": f"{SECRET}\nPIN 4711\nNew line. First."}))
    assert [(hit.text, hit.line_start) for hit in memory.search("first")] == [
        ("New line. First.", 3)
    ]
    assert traces("zanzibar") == []


def test_copies_elsewhere_are_named(memory, places):
    places("note")
    memory.add_document("copy", f"## Other\n\n{SECRET}")
    hit = next(hit for hit in memory.search("zanzibar") if hit.source != "copy")
    assert "the same text in copy" in memory.forget(hit.id).remains


@pytest.mark.parametrize("kind", ["note", "transcript", "added"])
@pytest.mark.parametrize("soft", [True, False])
def test_lifting(memory, places, kind, soft):
    origin = places(kind)
    for target in (memory.search("zanzibar")[0].id, origin):
        memory.forget(target, soft=soft)
        memory.sync()
        assert not found(memory, "zanzibar")
        memory.lift(target)
        assert bool(found(memory, "zanzibar")) == (soft or kind != "added")


def test_what_was_hidden_can_be_erased(memory, places, traces):
    places("added")
    drawer = memory.search("zanzibar")[0].id
    memory.forget(drawer, soft=True)
    assert traces("zanzibar")
    memory.forget(drawer)
    assert traces("zanzibar") == []


def test_a_forgotten_id_is_not_added_again(memory, places, traces):
    memory.forget(places("added"))
    with pytest.raises(UsageError, match="--lift"):
        memory.add_document("chat", SECRET)
    assert traces("zanzibar") == []


def test_a_forget_that_could_not_finish_says_so(memory, home, places, traces, monkeypatch):
    monkeypatch.setattr(erasure, "_WAIT_SECONDS", 0)
    origin = places("note")
    with closing(apsw.Connection(str(home / "index.db"))) as reader:
        reader.execute("BEGIN; SELECT * FROM drawers").fetchall()
        with pytest.raises(RecallError, match="still holds the text"):
            memory.forget(origin)
    assert not found(memory, "zanzibar")
    memory.forget(origin)
    assert traces("zanzibar") == []


def test_the_command_asks_first(run, memory, places, monkeypatch):
    origin = str(places("note"))
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    refused = run("forget", origin)
    assert (refused.status, refused.out) == (1, "")
    assert "Erase 2 drawers of 1 source for good?" in refused.err
    assert found(memory, "zanzibar")
    assert run("forget", "no such thing", "--yes").status == 2
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert f"the file {origin}" in run("forget", origin).out
    assert run("forget", origin, "--lift", "--json").json["drawers"] == 2


def test_a_drawer_from_the_middle_of_a_long_line(memory, vault, traces):
    line = " ".join(f"word{n}x" for n in range(400))
    memory.ingest(vault.fill({"a.md": line}))
    memory.add_conversation("chat", [Turn("Ana", line), Turn("Bo", "Yes."), Turn("Ana", "Yes.")])
    for hit in [*memory.search('"word200x"'), *memory.search("yes", 1, speaker="Bo")]:
        memory.forget(hit.id)
    memory.ingest(vault.fill({"a.md": f"A few words more {line}"}))
    assert traces("word200x") == []
    assert [len(memory.search(it)) for it in ('"word1x"', '"word399x"', '"yes"')] == [2, 2, 1]


def test_a_forgotten_note_stays_out_under_another_name(memory, vault, places):
    memory.forget(note := places("note"))
    note.rename(note.with_name("renamed.md"))
    assert vault.reasons(memory.ingest(vault).skipped) == {"renamed.md": "forgotten"}
