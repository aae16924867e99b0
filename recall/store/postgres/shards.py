"""Making a server the coordinator of others, with postgres_fdw and partitioned tables.

Each shard is a whole replica of its share of the sources, with the same policies. The coordinator
logs in to it as whoever asks, passing their SCRAM proof on, so it keeps no passwords.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from psycopg import sql

from recall.errors import UsageError
from recall.store.postgres.server import PATIENCE, SETTINGS, Server

_PASSED_ON = {"host", "hostaddr", "port", "dbname", "sslmode"}
_OPTIONS = {
    **PATIENCE,
    "options": " ".join(f"-c {name}={value}" for name, value in SETTINGS.items()),
    "use_scram_passthrough": "true",
    "extensions": "vector",  # or distances are not sent
    "async_capable": "true",
    "parallel_commit": "true",
    "fetch_size": "10000",
    "batch_size": "3000",
    # The planner knows nothing of a shard. Priced so, it sends all the work that it can.
    "fdw_startup_cost": "0",
    "fdw_tuple_cost": "1e20",
}
_SPREAD = """
    SELECT table_name::text FROM information_schema.columns
    WHERE table_schema = %(schema)s AND column_name = 'shard'
"""
_IMPORTED = """
    SELECT foreign_table_name::text FROM information_schema.foreign_tables
    WHERE foreign_server_name = %(name)s
"""
# Where the planner expects fewer rows than a LIMIT, it does not send the LIMIT to the shard.
_MAKE_HUGE = """
    SELECT pg_restore_relation_stats(
        'schemaname', %(schema)s::text, 'relname', %(part)s::text,
        'relpages', 1, 'reltuples', 1e18::real
    ), CASE WHEN %(part)s ^@ 'matches' THEN pg_restore_attribute_stats(
        'schemaname', %(schema)s::text, 'relname', %(part)s::text,
        'attname', 'handle'::text, 'inherited', false, 'n_distinct', 1e6::real
    ) END
"""
# A mapping for PUBLIC would be one role on the shard for everyone, so each role gets its own.
_SHARE_GRANTS = """
    CREATE FUNCTION share_grants() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT
    SET client_min_messages = warning AS $$
    DECLARE
        admitted name;
    BEGIN
        FOR shard IN 1..(SELECT shards FROM about) LOOP
            EXECUTE format('DELETE FROM grants_%1$s; INSERT INTO grants_%1$s TABLE grants', shard);
            FOR admitted IN
                SELECT member.rolname FROM grants JOIN pg_roles AS named ON named.rolname = role
                JOIN pg_roles AS member ON pg_has_role(member.oid, named.oid, 'USAGE')
                WHERE member.rolcanlogin
            LOOP
                EXECUTE format(
                    'CREATE USER MAPPING IF NOT EXISTS FOR %1$I SERVER %2$I OPTIONS (user %1$L)',
                    admitted, TG_TABLE_SCHEMA || '_shard_' || shard
                );
            END LOOP;
        END LOOP;
        RETURN NULL;
    END $$;
    CREATE TRIGGER shared AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON grants
        EXECUTE FUNCTION share_grants();
    UPDATE grants SET role = role
"""


class Shard(NamedTuple):
    identity: tuple[object, ...]  # the same by whichever URL it is reached
    options: Mapping[str, str]
    owner: str
    holds: set[int]  # the numbers of the shards whose sources it has; 0 for those of no shard


def describe(server: Server) -> Shard:
    info = server.connection.info
    options = {**info.get_parameters(), "host": info.host, "port": info.port, "dbname": info.dbname}
    ((started, has_tables),) = server.run(
        "SELECT pg_postmaster_start_time(), to_regclass('totals')"
    )
    return Shard(
        (started, info.dbname),
        {name: str(value) for name, value in options.items() if name in _PASSED_ON},
        info.user,
        {row[0] for row in server.run("SELECT shard FROM totals")} if has_tables else set(),
    )


def tables(name: str, shards: int) -> list[str]:
    """A table's parts, or the table itself where there are no shards."""
    return [f"{name}_{number}" for number in range(1, shards + 1)] or [name]


def gather(server: Server, shards: Sequence[Shard]) -> None:
    """Makes the coordinator's schema afresh. It holds no data, so this is also its upgrade."""
    schema, gathering = server.address.schema, server.address.gathering
    if len({it.identity for it in shards}) < len(shards):
        raise UsageError("Two of the shards are the same database.")
    server.define("DROP SCHEMA IF EXISTS {name} CASCADE; CREATE SCHEMA {name}", name=gathering)
    server.look_in(gathering, schema)
    is_new = not server.value("SELECT shards FROM about")
    for number, shard in enumerate(shards, 1):
        if shard.holds and (is_new or shard.holds != {number}):
            raise UsageError(
                f"Shard {number} holds other sources. A new shard must be empty, and old ones must"
                " be named in their first order."
            )
        _import(server, number, shard)
    for (table,) in server.run(_SPREAD, {"schema": schema}):
        _partition(server, table, len(shards))
    server.run("UPDATE about SET shards = %(shards)s", {"shards": len(shards)})
    server.run(_SHARE_GRANTS)
    server.define(
        "GRANT USAGE ON SCHEMA {name} TO PUBLIC;"
        " GRANT SELECT, INSERT, DELETE ON ALL TABLES IN SCHEMA {name} TO PUBLIC",
        name=gathering,
    )


def _import(server: Server, number: int, shard: Shard) -> None:
    address, name = server.address, f"{server.address.schema}_shard_{number}"
    options = (
        sql.SQL("{} {}").format(sql.Identifier(option), value)
        for option, value in {**_OPTIONS, **shard.options}.items()
    )
    server.define(
        "DROP SERVER IF EXISTS {name} CASCADE;"
        " CREATE SERVER {name} FOREIGN DATA WRAPPER postgres_fdw OPTIONS ({options});"
        " CREATE USER MAPPING FOR CURRENT_USER SERVER {name} OPTIONS (user {owner});"
        " IMPORT FOREIGN SCHEMA {schema} EXCEPT (about, model) FROM SERVER {name} INTO {gathering}",
        name=name,
        options=sql.SQL(", ").join(options),
        owner=sql.Literal(shard.owner),
        schema=address.schema,
        gathering=address.gathering,
    )
    for (table,) in server.run(_IMPORTED, {"name": name}):
        server.define("ALTER TABLE {old} RENAME TO {new}", old=table, new=f"{table}_{number}")


def _partition(server: Server, table: str, shards: int) -> None:
    parts = tables(table, shards)
    server.define(
        "CREATE TABLE {table} (LIKE {part}) PARTITION BY LIST (shard)", table=table, part=parts[0]
    )
    for number, part in enumerate(parts, 1):
        server.define(
            "ALTER TABLE {table} ATTACH PARTITION {part} FOR VALUES IN ({number})",
            table=table,
            part=part,
            number=sql.Literal(number),
        )
        server.run(_MAKE_HUGE, {"schema": server.address.gathering, "part": part})
    # Else the owner's ANALYZE would put samples of every wing where all may read them.
    columns = "SELECT attname::text FROM pg_attribute WHERE attrelid = %(table)s::regclass"
    for (column,) in server.run(f"{columns} AND attnum > 0", {"table": table}):
        server.define("ALTER TABLE {table} ALTER {it} SET STATISTICS 0", table=table, it=column)
