"""Interruptions, damage and other processes."""

import os
import signal
import time
from contextlib import closing
from unittest.mock import Mock

import apsw
import pytest

from recall import Recall, RecallError
from recall.store import entries, erasure
from recall.types import Document, Drawer


def tamper(path, sql):
    with closing(apsw.Connection(str(path))) as connection:
        connection.execute(sql)


@pytest.fixture
def filled(household, home, model):
    with Recall(home, embedder=model) as memory:
        memory.ingest(household)
        memory.add_document("only-copy", "The safe's key is under the gnome.")
    model.inputs.clear()
    return home / "index.db"


def assert_whole(memory):
    assert memory.verify().ok
    assert memory.search("where is the key")[0].source == "only-copy"
    assert memory.search("lubricate", mode="semantic")[0].title == "Bicycle"


@pytest.mark.parametrize(
    ("sql", "lost_vectors"),
    [
        ("DELETE FROM postings WHERE term = 'oil'", 0),
        ("UPDATE postings SET data = x'ffff01' WHERE term = 'oil'", 0),
        ("UPDATE segment_columns SET data = x'00'", 0),
        ("UPDATE drawers SET text = 'other words' WHERE row = 1", 0),
        ("DELETE FROM drawers WHERE row = 2", 0),
        ("DROP TABLE postings", 0),
        ("DELETE FROM vectors WHERE slot = 1", 1),
        ("UPDATE vectors SET data = zeroblob(384) WHERE slot = 1", 1),
        ("UPDATE vectors SET data = x'01' WHERE slot = 1", 1),
        ("DELETE FROM sign_blocks", 5),
    ],
)
def test_verify_finds_damage_and_rebuild_mends_it(filled, memory, sql, lost_vectors):
    tamper(filled, sql)
    report = memory.verify()
    assert not report.ok
    assert "recall rebuild" in " ".join(report.problems + report.notes)
    assert memory.rebuild().embedded == lost_vectors
    assert_whole(memory)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"junk" * 5000,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + b"\xff" * (len(data) - 8192),
    ],
)
def test_a_damaged_file_names_the_remedy(filled, memory, damage):
    filled.write_bytes(damage(filled.read_bytes()))
    with pytest.raises(RecallError, match="recall rebuild"):
        memory.search("oil")
    memory.rebuild()
    assert_whole(memory)


def test_a_garbled_value_is_called_damage(filled, run):
    """The table and its index now disagree, as after a flipped bit."""
    swap = "PRAGMA writable_schema=ON; UPDATE sqlite_schema SET sql = replace(sql, '{}', '{}')"
    tamper(filled, swap.format("room, drawers)", "room, agent)"))
    tamper(filled, "REINDEX sources_by_room")
    tamper(filled, swap.format("room, agent)", "room, drawers)"))
    assert "recall rebuild" in run("status").err


@pytest.mark.parametrize("lose", [os.unlink, lambda path: tamper(path, "PRAGMA user_version=0")])
def test_a_missing_or_outdated_index_is_made_again(filled, memory, lose):
    lose(filled)
    results = memory.search("gnome chain")
    assert len(results) == 2
    assert "made again" in results.notes[0]
    memory.sync()
    assert_whole(memory)


def test_an_open_reader_follows_a_rebuild(filled, memory, household, run):
    assert_whole(memory)
    household.write("new.md", "Quinces ripen late.")
    assert run("rebuild", "--json").json["embedded"] == 1
    assert memory.search("quince")[0].title == "new"
    assert_whole(memory)


def test_verify_tells_edits_from_damage(filled, memory, household):
    household.write("garage/bicycle.md", "Sold.")
    report = memory.verify()
    assert report.ok
    assert report.notes == ["1 sources changed since they were indexed; run `recall sync`."]


@pytest.mark.parametrize("name", ["index.db", "archive.db"])
def test_another_programs_database_is_left_alone(home, household, run, name):
    home.mkdir()
    tamper(home / name, "CREATE TABLE theirs(x)")
    before = (home / name).read_bytes()
    for command in (["ingest", household], ["search", "x"], ["rebuild"]):
        outcome = run(*command)
        assert (outcome.status, outcome.err.count("\n")) == (1, 1)
        assert "not a recall database" in outcome.err
    assert [(file.name, file.read_bytes()) for file in home.iterdir()] == [(name, before)]


@pytest.mark.parametrize("name", ["index.db", "archive.db"])
def test_a_newer_format_is_left_alone(filled, home, run, name):
    tamper(home / name, "PRAGMA user_version=999")
    before = (home / name).read_bytes()
    for command in (["search", "x"], ["rebuild"]):
        outcome = run(*command)
        assert outcome.status == 1
        assert "newer release" in outcome.err
    assert (home / name).read_bytes() == before


def test_a_damaged_archive_is_never_overwritten(filled, home, run):
    (home / "archive.db").write_bytes(b"junk" * 5000)
    index = filled.read_bytes()
    assert run("rebuild").status == 1
    assert (home / "archive.db").read_bytes() == b"junk" * 5000
    assert filled.read_bytes() == index


@pytest.mark.parametrize("lose", [os.unlink, lambda path: path.write_bytes(b"")])
def test_a_lost_archive_is_not_replaced_by_an_empty_one(filled, home, run, household, lose):
    lose(home / "archive.db")
    before = {it.name: it.read_bytes() for it in home.glob("*.db")}
    for command in (["search", "x"], ["ingest", household], ["rebuild"]):
        outcome = run(*command)
        assert (outcome.status, "recall restore" in outcome.err) == (1, True)
    assert {it.name: it.read_bytes() for it in home.glob("*.db")} == before


def test_what_a_backup_lacks_is_recovered_from_the_index(filled, memory, new_session, tmp_path):
    memory.backup(tmp_path / "backup.zip")
    session = new_session().say("Why is login slow?", "A long answer. " * 200)
    memory.ingest(session.path)
    session.path.unlink()
    memory.add_document("later", "Quinces ripen late.", tags=["fruit"])
    memory.close()
    filled.with_name("archive.db").unlink()
    assert "2 sources" in memory.restore(tmp_path / "backup.zip").notes[0]
    memory.rebuild()
    assert memory.search("quince", tag="fruit")[0].source == "later"
    turns = memory.show(memory.search("login")[0].id, source=True).drawers
    assert {(it.turn, it.speaker, it.date[:10]) for it in turns} == {
        (0, "user", "2026-03-01"),
        (1, "assistant", "2026-03-01"),
    }
    assert " ".join(it.text for it in turns).count("long answer") == 200


def test_a_copy_that_gave_way_to_its_file_is_not_recovered(memory, vault):
    memory.ingest(vault.fill({"a.md": "Other"}))
    copy = Document("Copy", [Drawer("Old words")])
    entry = entries.Entry("elsewhere/b.md", str(vault.path / "b.md"), "wing", "room", copy=copy)
    entries.put(memory.indexer.databases.archive, entry)
    assert memory.search("words")[0].text == "Old words"
    vault.write("b.md", "New words")
    memory.rebuild()
    assert [hit.text for hit in memory.search("words", mode="lexical")] == ["New words"]


def test_an_erasure_that_was_cut_short_is_done_by_the_next_ingest(
    memory, vault, traces, monkeypatch
):
    memory.ingest(vault.fill({"a.md": "zanzibar", **{f"{n}.md": f"Note {n}" for n in range(20)}}))
    (vault.path / "a.md").unlink()
    vault.write("renamed.md", "Fine <private>zanzibar</private>")
    with monkeypatch.context() as patch:
        patch.setattr(erasure, "erase_remains", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            memory.ingest(vault)
    assert traces("zanzibar")
    memory.ingest(vault)
    assert traces("zanzibar") == []


def test_others_write_and_read_in_the_middle_of_a_long_embedding_run(home, vault, run, new_vault):
    vault.fill({f"{n}.md": f"Entry number{n}." for n in range(300)})
    other, outcomes = new_vault("other").fill({"a.md": "Quinces"}), []

    def meanwhile(stage, done, total):
        if stage == "Embedding" and not outcomes:
            assert done < total
            outcomes.append(run("ingest", other, "--no-vectors"))
            outcomes.append(run("search", "quinces", "--json"))

    with Recall(home, progress=meanwhile) as memory:
        assert memory.ingest(vault, model="ngrams").embedded == 300
    assert outcomes[1].json["results"][0]["text"] == "Quinces"


def test_eight_processes_open_a_new_home_at_once(spawn, new_vault, memory):
    vaults = [new_vault(f"v{n}").fill({"a.md": f"word {n}"}) for n in range(8)]
    processes = [spawn("ingest", vault, "--no-vectors") for vault in vaults]
    assert [process.communicate()[1] for process in processes] == [b""] * 8
    assert len(memory.search("word")) == 8
    assert memory.verify().ok


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_interrupted_ingest_is_searchable_and_the_next_finishes(spawn, vault, memory, name):
    vault.fill({f"{n}.md": f"Entry number{n}. " + "Some filler words. " * 20 for n in range(1000)})
    process = spawn(
        "ingest", vault, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    while not memory.status().embedded:
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(getattr(signal, name))
    assert b"Traceback" not in process.communicate()[1]

    done = memory.status().embedded
    assert done < 1000
    results = memory.search("number999")
    assert vault.names(results)[0] == "999.md"
    assert "no vectors yet" in results.notes[0]
    assert memory.verify().ok
    assert memory.ingest(vault).embedded == 1000 - done
