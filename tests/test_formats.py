"""What each release stored must open in every later one. The samples are never made again."""

import shutil
from pathlib import Path

import pytest

from recall.store import journal, record_files
from recall.upkeep.exports import lines

SAMPLES = Path(__file__).with_name("formats")


def assert_holds_the_records(memory):
    (note,) = memory.search("port", mode="lexical", wing="shop", where={"importance": 4})
    assert (note.text, note.room) == ("The port is 9090.", "ops")
    assert memory.search("8080", kind="history")[0].text == "The port is 8080."
    assert [it.wording for it in memory.facts.list()] == ["Ana lives in Porto (since 2024-05-01)"]
    assert [(it.tier, it.evidence) for it in memory.lessons.active()] == [("principle", (note.id,))]
    assert [it.author for it in memory.handoffs.list("gemini")] == ["codex"]
    assert [it.why for it in memory.log(note.id)] == ["a clash"]
    assert memory.undo().action == "feedback right"
    assert memory.status().skipped == []


@pytest.mark.parametrize("version", range(1, max(record_files.FORMAT, journal.FORMAT) + 1))
def test_memory_and_its_journal(memory, home, version):
    shutil.copytree(SAMPLES / f"memory-{version}", home / "memory")
    assert_holds_the_records(memory)


@pytest.mark.parametrize("version", range(1, lines.FORMAT + 1))
def test_an_export(memory, version):
    assert memory.import_(SAMPLES / f"export-{version}.jsonl").sources == 3
    assert_holds_the_records(memory)
    assert memory.search("starter", tag="baking", where={"flour": "rye"})[0].line_start == 5
    assert memory.search("boiler")[0].date == "2024-03-05"
    assert memory.search("moved", kind="conversation")[0].speaker == "Ana"
