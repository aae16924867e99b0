"""A replica's format: creating it, checking its version, and bringing it up to date.

Format N is what `migrations/0001.sql` to N leave behind. A released file is never edited; a change
to the tables, or to the terms and hashes that they hold, is the next file.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from psycopg import errors

from recall.errors import RecallError, UsageError
from recall.store.postgres import shards as sharding
from recall.store.postgres.address import Address, with_schema
from recall.store.postgres.server import Server

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
_OLDEST_SERVER, _OLDEST_COORDINATOR, _OLDEST_PGVECTOR = 15, 18, (0, 8)
_ABOUT = """
    CREATE SCHEMA IF NOT EXISTS {schema};
    GRANT USAGE ON SCHEMA {schema} TO PUBLIC;
    CREATE TABLE {schema}.about AS SELECT 0 AS version, 0 AS shards, false AS is_shard;
    GRANT SELECT ON {schema}.about TO PUBLIC
"""


class About(NamedTuple):
    version: int  # 0 where there is no replica
    shards: int
    is_shard: bool = False


def about(server: Server) -> About:
    sql = "SELECT to_regclass(%(schema)s || '.about') IS NOT NULL"
    if not server.value(sql, {"schema": server.address.schema}):
        return About(0, 0)
    found = About(*server.run("SELECT version, shards, is_shard FROM about")[0])
    if found.version > len(MIGRATIONS):
        check(server.address, found.version)
    return found


def whole(server: Server) -> About:
    """Refuses a shard, which alone would answer with a part."""
    if (found := about(server)).is_shard:
        raise UsageError(f"{server.address} is a shard; use its coordinator's URL.")
    return found


def check(address: Address, version: int) -> None:
    """Refuses any format but this release's."""
    if not version:
        raise RecallError(f"There is no replica at {address}; `recall push` makes one.")
    if version > len(MIGRATIONS):
        raise RecallError(f"{address} is from a newer release; upgrade recall to use it.")
    if version < len(MIGRATIONS):
        raise RecallError(f"{address} is in an older format; a push by its owner upgrades it.")


def prepare(server: Server, shards: Sequence[Address]) -> About:
    """Creates or upgrades the replica, each server's part in one transaction."""
    if (found := about(server)).version == len(MIGRATIONS) and not shards:
        return found
    with _locked(server):
        found = about(server)
        if found.version and found.shards != len(shards):
            raise UsageError(
                f"{server.address} has {found.shards} shards, which cannot change. Name each with"
                " --shard, or for another number push to a new database."
            )
        _migrate(server, _OLDEST_COORDINATOR if shards else _OLDEST_SERVER)
        if shards:
            _install(server, "postgres_fdw")
            sharding.gather(server, [_prepared_shard(server, it) for it in shards])
    server.look_in(server.address.gathering, server.address.schema)
    return about(server)


@contextmanager
def scratch(url: str, name: str) -> Iterator[str]:
    """The URL of a replica beside the one at `url`, which is dropped afterwards."""
    with closing(server := Server(Address.parse(url))):
        try:
            yield with_schema(url, name)
        finally:
            with server.own_errors():
                server.define("DROP SCHEMA IF EXISTS {name} CASCADE", name=name)


def _prepared_shard(coordinator: Server, address: Address) -> sharding.Shard:
    with closing(shard := Server(replace(address, schema=coordinator.address.schema))):
        with shard.own_errors():
            found = sharding.describe(shard)
            if found.identity == sharding.describe(coordinator).identity:
                raise UsageError(f"{address} is the coordinator; a shard is another database.")
            with _locked(shard):
                _migrate(shard, _OLDEST_SERVER)
                shard.run("UPDATE about SET is_shard = true")
        return found


@contextmanager
def _locked(server: Server) -> Iterator[None]:
    with server.connection.transaction():
        server.run("SELECT pg_advisory_xact_lock(hashtext('recall schema'))")
        yield


def _migrate(server: Server, oldest: int) -> None:
    address, version = server.address, about(server).version
    if server.connection.info.server_version < oldest * 10_000:
        raise RecallError(f"{address} must run PostgreSQL {oldest} or later; upgrade it.")
    if server.value("SHOW server_encoding") != "UTF8":
        raise RecallError(f"{address} is not in UTF-8; make one with `createdb -E UTF8`.")
    if tuple(map(int, _install(server, "vector").split("."))) < _OLDEST_PGVECTOR:
        raise RecallError(f"{address} needs pgvector 0.8 or later: ALTER EXTENSION vector UPDATE.")
    if not version:
        server.define(_ABOUT, schema=address.schema)
    server.look_in(address.schema)
    for migration in MIGRATIONS[version:]:
        server.run(migration.read_text("utf-8"))
    server.run("UPDATE about SET version = %(version)s", {"version": len(MIGRATIONS)})


def _install(server: Server, extension: str) -> str:
    """Returns its version."""
    try:
        server.define("CREATE EXTENSION IF NOT EXISTS {name} SCHEMA public", name=extension)
    except (errors.FeatureNotSupported, errors.UndefinedFile):
        package = "pgvector" if extension == "vector" else extension
        raise RecallError(f"{server.address} lacks {package}; install it on the server.") from None
    except errors.InsufficientPrivilege:
        raise RecallError(
            f"{server.address} lacks an extension; have a superuser run"
            f" `CREATE EXTENSION {extension}` in that database."
        ) from None
    sql = "SELECT extversion FROM pg_extension WHERE extname = %(name)s"
    return str(server.value(sql, {"name": extension}))
