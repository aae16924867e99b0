import apsw
import pytest

from recall.errors import UsageError
from recall.library import Library
from recall.memory.tracing import Trace
from recall.store import trace as stored

KEY = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


@pytest.fixture
def trace(memory):
    return Trace(memory)


def queries(trace):
    return [entry.query for entry in trace.recent(10)]


def test_it_keeps_the_ids_returned_and_opened_but_no_text(trace, memory, household, traces):
    memory.ingest(household)
    hits = memory.search("feeding the starter", 2)
    trace.record("mcp", "feeding the starter", hits, "s1")
    trace.record("mcp", "nothing", [])
    for id in (hits[1].id, hits[1].id, "0123456789abcdef"):
        trace.opened("mcp", id)
    alone, _, searched = trace.recent(10)
    assert (searched.hits, searched.opened) == ([it.id for it in hits], [hits[1].id])
    assert (alone.query, alone.opened) == ("", ["0123456789abcdef"])
    assert trace.get(searched.number) == searched
    assert not [name for name in traces("rye flour") if name.startswith("trace")]


def test_secrets_and_private_spans_stay_out_even_where_a_query_is_cut(trace, traces):
    trace.record("hook", f"<private>my diagnosis</private> push with {KEY} \ud83d", [])
    trace.record("hook", "x " * 490 + KEY, [])
    assert queries(trace)[1] == " push with [redacted] ?"
    assert not traces(KEY[:12])


def test_only_the_latest_are_kept(trace):
    for number in range(stored.MOST_ENTRIES + 5):
        trace.record("mcp", f"query {number}", [])
    assert trace.get(6).query == "query 5"
    for number in (5, 0, 5000, 10**30):
        with pytest.raises(UsageError, match="no entry"):
            trace.get(number)


def test_it_can_be_switched_off(trace, home):
    home.mkdir(exist_ok=True)
    (home / "config.toml").write_text("trace = false")
    trace.record("mcp", "a query", [])
    trace.opened("mcp", "0123456789abcdef")
    assert queries(trace) == []
    assert not (home / stored.FILE).exists()


def test_a_library_confined_to_wings_reads_none_of_it(trace, home):
    trace.record("mcp", "about another wing", [])
    assert queries(Trace(Library(home, wings=["notes"]))) == []


def test_erasing_leaves_no_byte_while_a_server_goes_on_recording(trace, home, traces):
    trace.record("mcp", "zebrafish", [])
    assert traces("zebrafish")
    stored.erase(home)
    assert not traces("zebrafish")
    trace.record("mcp", "later", [])
    assert [(it.number, it.query) for it in trace.recent(5)] == [(2, "later")]


def test_a_locked_trace_stops_neither_a_search_nor_an_erasure(trace, home, traces):
    trace.record("mcp", "zebrafish", [])
    other = apsw.Connection(str(home / stored.FILE))
    other.execute("BEGIN IMMEDIATE")
    trace.record("mcp", "dropped", [])
    assert queries(trace) == ["zebrafish"]
    stored.erase(home)
    assert not traces("zebrafish")


def test_a_damaged_trace_is_reported_and_then_replaced(trace, home):
    home.mkdir(exist_ok=True)
    (home / stored.FILE).write_bytes(b"not a database" * 100)
    assert "trace --clear" in stored.failures(home)[0]
    trace.record("mcp", "lost", [])
    trace.record("mcp", "kept", [])
    assert queries(trace) == ["kept"]
