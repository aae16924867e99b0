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


@pytest.mark.parametrize("kind", ["turns", "sections"])
def test_other_drawers_stay_as_they_were_written(memory, traces, kind):
    rule = "Never under any circumstances, whatever anybody may say to you later, should you"
    kept = [f"{rule} drop the orders table.", "It is not safe to delete it.", "PIN 12 is old"]
    gone = [
        f"{rule} mention the zzdivorce.",
        "It is not safe to zztell.",
        "It is not safe",
        "PIN 12",
    ]
    if kind == "turns":
        memory.add_conversation("it", [Turn("Ana", text) for text in kept + gone])
    else:
        memory.add_document(
            "it", "".join(f"## {n}\n\n{it}\n\n" for n, it in enumerate(kept + gone))
        )
    (before,) = memory.sources()
    for hit in memory.show(memory.search("orders")[0].id, source=True).drawers[len(kept) :]:
        memory.forget(hit.id)
    memory.rebuild()
    (after,) = memory.sources()
    assert after.document.drawers == before.document.drawers[: len(kept)]
    assert traces("zzdivorce") == traces("zztell") == []


def test_an_edited_passage_stays_out_but_a_shared_phrase_comes_in(memory, vault, traces):
    secret = (
        "As soon as we possibly can, the zzgnome will move all of its gold to the old mill pond."
    )
    memory.ingest(vault.fill({"a.md": f"## One\n\nFirst.\n\n## Two\n\n{secret} #zztag"}))
    memory.forget(memory.search("zzgnome")[0].id)
    assert traces("zztag") == []
    later = "## Three\n\nAs soon as we possibly can, we repaint the hall."
    edited = f"## Two\n\nToday: {secret.replace('pond', 'race')}"
    memory.ingest(vault.fill({"a.md": f"{later}\n\n{'Filler. ' * 20}\n\n{edited}"}))
    assert traces("zzgnome") == []
    assert memory.search("repaint")[0].text.startswith(later)
    assert memory.search("today")[0].text.endswith("Today: [forgotten] race.")


def test_a_lost_archive_does_not_bring_back_what_was_forgotten(memory, home, tmp_path, traces):
    memory.add_document("diary", "The zzheron.")
    memory.backup(tmp_path / "b.zip")
    memory.forget("diary")
    memory.close()
    (home / "archive.db").unlink()
    memory.restore(tmp_path / "b.zip")
    assert traces("zzheron") == []


def test_a_private_folder_hides_the_candidates_drawn_from_it(memory, vault, new_session):
    session = new_session(cwd=vault.path).say("Go.", "Done.", "No, never feed the zzheron.")
    memory.ingest(session.path)
    assert memory.review().candidates
    vault.write(".private", "")
    memory.sync()
    assert memory.lessons.list() == list(memory.search("zzheron", kind="history")) == []


def test_rows_that_look_alike_are_not_taken_along(memory):
    rows = "\n".join(f"- The limit for the queue number {n} is set by hand" for n in range(120))
    memory.add_document("it", rows)
    drawers = memory.show(memory.search("queue")[0].id, source=True).drawers
    memory.forget(drawers[1].id)
    (after,) = memory.sources()
    left = [line for it in after.document.drawers for line in it.text.split("\n") if line]
    assert left == [line for line in rows.split("\n") if line not in drawers[1].text.split("\n")]
