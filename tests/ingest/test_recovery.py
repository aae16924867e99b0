"""Interruptions, damage and other processes."""

import os
import signal
import time
from contextlib import closing

import apsw
import pytest

from recall import Recall, RecallError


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
