import time

import pytest

from benchmarks.servers import PASSWORD
from recall import RecallError, UsageError
from recall.store.postgres import replica
from recall.upkeep.pushing import BATCH

SOURCES, TURNS = 9, BATCH // 8
WHOLE = f"""
    SELECT count(*), coalesce(bool_and(found = {TURNS}), true),
        coalesce(sum(found), 0) = (SELECT coalesce(sum(drawers), 0) FROM totals)
    FROM (SELECT count(*) AS found FROM drawers GROUP BY source) AS it
"""


@pytest.fixture
def stalled_push(memory, single, spawn, vault):
    """A push that has sent one batch, and in the second has sent the sources but no drawers."""
    single.push(memory)
    for number in range(SOURCES):
        vault.write(f"{number}.md", "".join(f"# Part {it}\n\nferns\n\n" for it in range(TURNS)))
    memory.ingest(vault, vectors=False)
    single.sql(f"""
        CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF (SELECT count(*) FROM sources) = {SOURCES} THEN
                PERFORM pg_advisory_xact_lock(7);
            END IF;
            RETURN NULL;
        END $$;
        CREATE TRIGGER stall BEFORE INSERT ON drawers EXECUTE FUNCTION stall()
    """)
    with single.connect() as holder:
        holder.execute("SELECT pg_advisory_lock(7)")
        process = spawn("push", single.url(), "--all", "--yes")
        while not holder.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchall():
            assert process.poll() is None, process.communicate()
            time.sleep(0.02)
        yield process, holder


@pytest.mark.parametrize("victim", ["client", "server"])
def test_a_killed_push_leaves_whole_sources_and_the_next_finishes(
    stalled_push, memory, single, new_home, victim
):
    (process, holder), reader = stalled_push, new_home("reader", remote=single.url())
    assert reader.status().sources == SOURCES - 1

    if victim == "client":
        process.kill()
    else:
        single.server.crash()
        single.server.start()
        (line,) = process.communicate()[1].decode().splitlines()
        assert (process.returncode, line.startswith("recall: ")) == (1, True)
    holder.close()

    assert single.sql(WHOLE) == [(SOURCES - 1, True, True)]
    assert single.push(memory).sources == 1
    assert single.sql(WHOLE) == [(SOURCES, True, True)]
    assert len({it.source for it in reader.search("ferns", per_source=1)}) == SOURCES


def test_a_server_that_is_down_gives_one_line_and_is_found_again(
    memory, household, place, new_home
):
    memory.ingest(household)
    place.push(memory)
    reader, victim = new_home("reader", remote=place.url()), place.holders[-1]
    before = reader.search("flour")

    victim.crash()
    try:
        for attempt in (lambda: reader.search("flour"), lambda: place.push(memory)):
            with pytest.raises(RecallError, match=r"^A shard of|^Cannot reach") as raised:
                attempt()
            assert str(victim.port) in str(raised.value)
            assert "\n" not in str(raised.value)
    finally:
        victim.start()

    assert reader.search("flour") == before


def test_a_missing_extension_right_or_replica_is_named(memory, servers, new_home):
    server = servers[0]
    server.run("CREATE DATABASE bare")
    server.run("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1'")
    url = server.url("ana", "bare")

    with pytest.raises(RecallError, match="superuser run `CREATE EXTENSION vector`"):
        memory.push(url, all=True)
    with pytest.raises(RecallError, match="no replica at"):
        new_home("reader", remote=url).search("anything")
    memory.push(server.url(database="bare") + "?schema=first", all=True)
    with pytest.raises(RecallError, match=r"^A right is missing .*database bare"):
        memory.push(url, all=True)
    with pytest.raises(RecallError, match="not in UTF-8"):
        memory.push(server.url(database="latin"), all=True)
    server.run("CREATE DATABASE lacking")
    server.run("ALTER DATABASE lacking SET extension_control_path = '/nowhere'")
    with pytest.raises(RecallError, match="lacks pgvector; install it"):
        memory.push(server.url(database="lacking"), all=True)


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://ana:{}x@127.0.0.1:{}/postgres",
        "postgresql://127.0.0.1:{1}/postgres?user=ana&password={0}x",
        "postgresql://ana:x@{}@127.0.0.1:{}/postgres",
        "postgresql://ana:1/{}@127.0.0.1:{}/postgres",
        "postgresql://ana:%zz{}@127.0.0.1:{}/postgres",
        "postgresql://ana:{}@127.0.0.1:{}/postgres?colour=red",
        "postgresql://127.0.0.1:{1}?password={0}@127.0.0.1:{1}",
        "host=127.0.0.1 password={} port={}",
    ],
)
def test_no_error_shows_a_password(run, servers, form):
    url = form.format(PASSWORD, servers[0].port)

    for outcome in (run("push", url, "--all", "--yes"), run("search", "x", "--remote", url)):
        assert outcome.status
        assert len(outcome.err.splitlines()) == 1
        assert PASSWORD not in outcome.out + outcome.err


def test_shards_are_fixed_and_distinct(memory, household, new_place, servers):
    memory.ingest(household)
    (place := new_place(3)).push(memory)
    one, two, three = (it.url() for it in servers[1:])

    for url, shards, reason in [
        (place.url(), [one, two], "has 3 shards"),
        (place.url(), [three, one, two], "first order"),
        (new_place().url(), [one, one + "?application_name=x"], "same database"),
        (new_place().url(), [servers[0].url()], "is the coordinator"),
    ]:
        with pytest.raises(UsageError, match=reason):
            memory.push(url, all=True, shards=shards)
    assert memory.push(place.url(), all=True, shards=[one, two, three]).unchanged == 3


def test_a_shard_does_not_answer_for_the_whole(memory, household, new_place, new_home):
    memory.ingest(household)
    (place := new_place(2)).push(memory)
    shard = f"{place.shards[0].url()}?schema={place.schema}"
    with pytest.raises(UsageError, match="is a shard"):
        new_home("reader", remote=shard).search("rye")
    with pytest.raises(UsageError, match="is a shard"):
        memory.push(shard, all=True)


def test_a_frozen_shard_is_given_up_on(memory, household, new_place, new_home, monkeypatch):
    monkeypatch.setattr(replica, "SHARD_SECONDS", 1)
    memory.ingest(household)
    (place := new_place(2)).push(memory)
    with place.shards[1].frozen(), pytest.raises(RecallError, match="did not answer in time"):
        new_home("reader", remote=place.url()).search("rye")
