"""Ana may read the wing `open`. Nothing may tell her of the wing `shut`."""

import psycopg
import pytest

from recall import RecallError, UsageError
from recall.errors import NotFoundError
from recall.store.postgres import rows


@pytest.fixture
def shared(memory, place):
    for number in range(6):
        memory.add_document(f"a{number}", f"The picnic is on day {number}.", wing="open")
        memory.add_document(
            f"zebrak{number}", "The zebrak picnic.", title="zebrak", wing="shut", room="zebrak"
        )
    place.push(memory)
    place.sql("INSERT INTO grants VALUES ('ana', 'open')")
    return place


def test_a_search_knows_only_the_granted_wing(shared, memory, new_home):
    ana = new_home("ana", remote=shared.url("ana"))

    assert {hit.wing for hit in ana.search("zebrak picnic")} == {"open"}
    assert not ana.search("zebrac", mode="lexical").notes
    assert (ana.status().drawers, [it.name for it in ana.status().wings]) == (6, ["open"])
    with pytest.raises(NotFoundError):
        ana.show(memory.search("zebrak")[0].id)
    with pytest.raises(UsageError, match="no wing 'shut'"):
        ana.search("picnic", wing="shut")


def test_plain_sql_gives_no_text_or_term_of_another_wing(shared):
    shared.sql("ANALYZE sources, drawers, postings, names, totals")
    everything, hers = shared.dump(), shared.dump("ana")

    assert "The picnic is on" in hers
    for secret in ("zebrak", "shut", str(rows.term_code("zebrak"))):
        assert secret in everything
        assert secret not in hers


def test_a_query_plan_does_not_tell_whether_another_wing_has_a_term(shared):
    def plan(word):
        with shared.connect("ana", shared.holders[0]) as connection:
            connection.execute("SET enable_seqscan = off")
            lines = connection.execute(
                "EXPLAIN (ANALYZE, BUFFERS OFF, TIMING OFF, SUMMARY OFF)"
                " SELECT FROM postings WHERE term = (SELECT %s)",
                [rows.term_code(word)],
            )
            return lines.fetchall()

    assert plan("zebrak") == plan("quokka")


def test_a_reader_changes_nothing(shared):
    before = shared.dump()

    assert shared.sql("DELETE FROM sources", "ana") == 0
    for statement in (
        "INSERT INTO grants VALUES ('ana', 'shut')",
        "UPDATE grants SET wing = NULL",
        "UPDATE drawers SET text = ''",
        "DELETE FROM postings",
        "TRUNCATE sources CASCADE",
        "INSERT INTO sources TABLE sources",
    ):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            shared.sql(statement, "ana")
    assert shared.dump() == before


def test_rights_are_given_and_taken_at_once(shared, new_home):
    ana, ben = (new_home(it, remote=shared.url(it)) for it in ("ana", "ben"))
    assert ana.search("picnic")
    with pytest.raises(RecallError, match="`grants`"):
        ben.search("picnic")

    shared.sql("UPDATE grants SET role = 'ben', wing = NULL")

    assert len(ben.status().wings) == 2
    with pytest.raises(RecallError, match="ana may read no wing"):
        ana.search("picnic")


def test_a_group_s_members_have_its_rights(shared, servers, new_home):
    group = f"{shared.schema}_team"
    for server in servers:
        server.run(f"CREATE ROLE {group} ROLE ben")
    shared.sql(f"INSERT INTO grants VALUES ('{group}', 'shut')")

    assert {it.wing for it in new_home("ben", remote=shared.url("ben")).search("picnic")} == {
        "shut"
    }


def test_a_pusher_adds_to_its_wings_and_removes_only_its_own(shared, new_home):
    ben = new_home("ben")
    ben.add_document("b", "Bring lemonade.", wing="new")
    ben.add_document("c", "Planted", wing="shut")
    shared.sql("INSERT INTO grants VALUES ('ben', 'new', true), ('ben', 'open', true)")

    with pytest.raises(RecallError, match="ben may not push the wing 'shut'"):
        shared.push(ben, role="ben")
    assert shared.push(ben, "new", role="ben").sources == 1
    ben.add_document("b", "Bring cider.", wing="new")
    assert shared.push(ben, "new", role="ben").sources == 1

    assert shared.sql("SELECT text FROM drawers WHERE wing = 'new'") == [("Bring cider.",)]
    assert shared.sql("DELETE FROM sources", "ben") == 1


def test_what_another_role_pushed_is_not_silently_left(shared, memory):
    shared.sql("UPDATE grants SET may_push = true")
    memory.forget("a0")

    with pytest.raises(RecallError, match="Another role pushed"):
        shared.push(memory, "open", role="ana")
