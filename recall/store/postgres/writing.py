"""One home's part of a replica. Each change is one transaction on one server, of whole sources."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from recall.errors import RecallError
from recall.store.postgres import rows, schema
from recall.store.postgres import shards as sharding
from recall.store.postgres.address import Address
from recall.store.postgres.outgoing import Row, State
from recall.store.postgres.server import Server
from recall.store.vectors import Model


class Held(NamedTuple):
    """A source that the replica has from this home."""

    shard: int
    state: State


class Writer:
    def __init__(self, server: Server, home: int) -> None:
        self._server, self._home = server, home
        self._about = schema.whole(server)

    @classmethod
    @contextmanager
    def open(cls, address: Address, home: int) -> Iterator["Writer"]:
        """Waits for any other push of the same home."""
        with closing(Server(address)) as server, server.own_errors():
            server.run("SELECT pg_advisory_lock(%(home)s::bigint)", {"home": home})
            yield cls(server, home)

    def prepare(self, shards: Sequence[Address]) -> None:
        self._about = schema.prepare(self._server, shards)

    def held(self) -> dict[int, Held]:
        """By their keys' codes."""
        sql = (
            "SELECT key, shard, wing, digest, drawers, embedded FROM sources WHERE home = %(home)s"
        )
        found = self._server.run(sql, {"home": self._home}) if self._about.version else []
        return {key: Held(shard, State(*state)) for key, shard, *state in found}

    def model(self) -> tuple[str, int] | None:
        """Its name and dimensions, once any vectors have been pushed."""
        found = self._about.version and self._server.run("SELECT name, dimensions FROM model")
        return found[0] if found else None

    def offer_model(self, model: Model, dimensions: int) -> None:
        """The first offer stands."""
        self._server.run(
            "INSERT INTO model VALUES (%(name)s, %(unrelated_cosine)s, %(dimensions)s)"
            " ON CONFLICT DO NOTHING",
            {**model._asdict(), "dimensions": dimensions},
        )

    def check_may_push(self, wings: Collection[str]) -> None:
        """Only so as to say so before anything is sent: it is the policies that decide."""
        server = self._server
        if not self._about.version or not server.value("SELECT row_security_active('grants')"):
            return
        allowed = {row[0] for row in server.run("SELECT wing FROM grants WHERE may_push")}
        refused = set() if None in allowed else set(wings) - allowed
        if refused or not allowed:
            what = f"the wing {min(refused)!r}" if refused else "anything"
            raise RecallError(
                f"The role {server.connection.info.user} may not push {what} to"
                f" {server.address}; its owner can allow that in the table `grants`."
            )

    def shard_of(self, key: int) -> int:
        return 1 + key % self._about.shards if self._about.shards else 0

    def new_block(self) -> int:
        return int(self._server.value("SELECT nextval('blocks')"))

    def replace(
        self, shard: int, old_keys: Sequence[int], sources: list[Row], drawers: list[Row]
    ) -> None:
        server = self._server
        with server.connection.transaction():
            # Pushers share rows of `totals`, and a shard would refuse the second to change one.
            server.run("SELECT pg_advisory_xact_lock(hashtext('recall push'), %(n)s)", {"n": shard})
            removed = server.connection.execute(
                f"DELETE FROM {self._on(shard, 'sources')} WHERE home = %s AND key = ANY(%s)",
                [self._home, rows.array(old_keys)],
            )
            if removed.rowcount < len(old_keys):
                raise RecallError(
                    f"Another role pushed this home's sources to {server.address}, and only that"
                    " role or the owner can replace them."
                )
            mine = {"home": self._home, "pusher": server.value("SELECT current_user")}
            self._copy(shard, "sources", [it | mine for it in sources])
            self._copy(shard, "drawers", drawers)

    def finish(self) -> None:
        """Has each server build what it lacks: the vectors' index, the planner's statistics."""
        for shard in range(1, self._about.shards + 1) or [0]:
            self._server.run(
                f"INSERT INTO {self._on(shard, 'pushes')} VALUES (%(shard)s, %(home)s, now())",
                {"shard": shard, "home": self._home},
            )

    def _copy(self, shard: int, table: str, records: list[Row]) -> None:
        """By way of a temporary table, since COPY refuses one with row-level security."""
        if not records:
            return
        server, names = self._server, list(records[0])
        server.run(f"CREATE TEMPORARY TABLE new_{table} (LIKE {table}) ON COMMIT DROP")
        statement = f"COPY new_{table}(shard, {', '.join(names)}) FROM STDIN"
        with server.connection.cursor().copy(statement) as copy:
            for record in records:
                copy.write_row([shard, *(rows.plain(record[name]) for name in names)])
        server.run(f"INSERT INTO {self._on(shard, table)} TABLE new_{table}")

    def _on(self, shard: int, table: str) -> str:
        return sharding.tables(table, self._about.shards)[shard - 1]
