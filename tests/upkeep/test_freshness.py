import asyncio
import os
import sys
import threading
import time
from contextlib import closing

import apsw
import pytest
from mcp import Client, StdioServerParameters

from recall import Recall, RecallError


def eventually(check):
    deadline = time.monotonic() + 30
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_search_refreshes_the_files_behind_its_hits(memory, household):
    memory.ingest(household)
    old = memory.search("chain")[0]
    household.write("garage/bicycle.md", "\n\nThe chain is new.")
    (household.path / "2024-06-01.md").unlink()
    with pytest.raises(RecallError, match="no drawer"):
        memory.show(old.id)
    results = memory.search("chain dentist")
    assert (results[0].text, results[0].line_start, results.notes) == ("The chain is new.", 3, [])
    assert "2024-06-01.md" not in household.names(results)


def test_stale_hits_are_dropped_if_the_index_is_locked(memory, household, home):
    memory.ingest(household)
    household.write("garage/bicycle.md", "Sold.")
    with closing(apsw.Connection(str(home / "index.db"))) as writer:
        writer.execute("BEGIN IMMEDIATE")
        results = memory.search("chain oven", mode="lexical")
    assert household.names(results) == ["kitchen/bread.md"]
    assert "left out" in results.notes[0]


def test_hits_from_an_unreachable_root_stay_and_say_so(memory, household):
    memory.ingest(household)
    household.path.rename(household.path.with_name("away"))
    results = memory.search("chain")
    assert results[0].title == "Bicycle"
    assert "unreachable" in results.notes[0]


def test_one_watcher_follows_all_roots_and_another_takes_over(
    memory, home, model, household, new_vault
):
    memory.ingest(household)
    stops, reports = [threading.Event(), threading.Event()], [[], []]
    threads = [
        threading.Thread(
            target=lambda n=n: reports[n].extend(Recall(home, embedder=model).watch(stops[n]))
        )
        for n in (0, 1)
    ]

    def indexed():
        return {drawer.text for it in memory.sources() for drawer in it.document.drawers}

    try:
        threads[0].start()
        eventually(lambda: reports[0])
        threads[1].start()
        note = household.path / "garage/bicycle.md"
        note.rename(note.with_name("bicycle.md~"))  # as vim saves
        note.write_text("Sold.")
        note.with_name("bicycle.md~").unlink()
        household.write("new/deep/a.md", "Quinces")
        eventually(lambda: {"Sold.", "Quinces"} <= indexed())

        other = new_vault("other").fill({"a.md": "First"})
        memory.ingest(other)
        other.write("b.md", "Second")
        household.write(".recallignore", "new/")
        eventually(lambda: "Second" in indexed() and "Quinces" not in indexed())
        assert reports[1] == []

        stops[0].set()
        other.write("c.md", "Third")
        eventually(lambda: "Third" in indexed() and reports[1])
        eventually(lambda: memory.status().embedded == memory.status().drawers)
    finally:
        for stop, thread in zip(stops, threads, strict=True):
            stop.set()
            thread.join()


def test_the_mcp_server_follows_by_itself(run, home, household):
    run("ingest", household)
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "recall", "mcp"], env=dict(os.environ)
    )

    async def session():
        async with Client(command) as client, asyncio.timeout(30):
            household.write("new.md", "Quinces ripen late.")
            while (
                "Quinces"
                not in (await client.call_tool("search", {"query": "fruit"})).content[0].text
            ):
                await asyncio.sleep(0.1)

    asyncio.run(session())
    assert run("status", "--json").json["files"] == 4


def test_a_folder_marked_private_takes_its_conversations_out_at_once(memory, vault, new_session):
    memory.ingest(new_session(cwd=vault.path).say("The heron nests here.").path)
    vault.write(".private", "")
    assert not memory.search("heron")
