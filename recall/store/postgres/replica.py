"""A replica as a store to search. What a role may not read is not there, in the statistics too."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
import psycopg
from numpy.typing import NDArray

from recall.errors import RecallError
from recall.reports import RoomSummary, WingSummary
from recall.store.postgres import rows, schema, statements
from recall.store.postgres.address import Address
from recall.store.postgres.corpus import Corpus
from recall.store.postgres.scan import ReplicaScan
from recall.store.postgres.server import Server
from recall.store.protocol import Scan
from recall.store.vectors import Model
from recall.types import Document, Drawer, Filters, Hit, Source

SHARD_SECONDS = 30
_WHOLE = 1 << rows.PLACE_BITS
_OPENING = (
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
    """SELECT version, shards, row_security_active('grants') AND NOT EXISTS (TABLE grants),
        name, unrelated_cosine, coalesce(dimensions, 0) FROM about LEFT JOIN model ON true""",
    """SELECT wing, room, sum(sources)::bigint, sum(drawers)::bigint, sum(embedded)::bigint,
        sum(worded)::bigint, sum(length)::bigint FROM totals GROUP BY wing, room""",
)


class _Room(NamedTuple):
    wing: str
    name: str
    sources: int
    drawers: int
    embedded: int
    worded: int
    length: int


class Replica:
    """It connects when it is first viewed, and again if the server has gone and come back."""

    def __init__(self, url: str) -> None:
        self.address = Address.parse(url)
        self._server: Server | None = None
        self._view: ReplicaView | None = None

    @contextmanager
    def viewing(self) -> Iterator["ReplicaView"]:
        if self._view:
            yield self._view
            return
        view = self._view = self._begin()
        try:
            with view.server.own_errors():
                yield view
                view.server.run("COMMIT")
        except BaseException:
            self.close()
            raise
        finally:
            self._view = None

    def close(self) -> None:
        if self._server:
            self._server.close()
        self._server = None

    def _begin(self) -> "ReplicaView":
        if self._server:
            with suppress(psycopg.Error, RecallError):
                return ReplicaView(self._server)
            self.close()
        server = Server(self.address)
        try:
            with server.own_errors():
                about = schema.whole(server)
                schema.check(self.address, about.version)
                if about.shards:  # postgres_fdw waits for ever on one that is up but frozen
                    server.run(f"SET statement_timeout = '{SHARD_SECONDS}s'")
                # On one server, planning each time would take as long as running.
                plans = "custom" if about.shards else "generic"
                server.run(f"SET plan_cache_mode = force_{plans}_plan")
                view = ReplicaView(server)
        except BaseException:
            server.close()
            raise
        self._server = server
        return view


class ReplicaView:
    """Making one begins a transaction."""

    def __init__(self, server: Server) -> None:
        self.server = server
        _, (about,), totals = server.run_together(_OPENING, {})
        version, shards, is_shut_out, model_name, unrelated_cosine, self.dimensions = about
        schema.check(server.address, version)
        if is_shut_out:
            raise RecallError(
                f"The role {server.connection.info.user} may read no wing of {server.address};"
                " its owner can allow that in the table `grants`."
            )
        self.model = Model(model_name, unrelated_cosine) if model_name else None
        self._rooms = rooms = list(map(_Room._make, totals))
        embedded: Counter[str] = Counter()
        for room in rooms:
            embedded[room.wing] += room.embedded
        self.live_count, self.embedded_count = sum(it.drawers for it in rooms), embedded.total()
        length = sum(it.length for it in rooms)
        self._corpus = Corpus(
            server,
            shards,
            self.live_count,
            embedded,
            self.model,
            drawer_length=length / max(1, self.live_count),
            source_length=length / max(1, sum(it.worded for it in rooms)),
        )

    @cached_property
    def wings(self) -> list[WingSummary]:
        rooms = defaultdict(list)
        for it in sorted(self._rooms):
            rooms[it.wing].append(RoomSummary(it.name, it.sources, it.drawers))
        return [
            WingSummary(wing, sum(it.sources for it in its), sum(it.drawers for it in its), its)
            for wing, its in rooms.items()
        ]

    def counts(self, wings: Collection[str]) -> tuple[int, int]:
        folded = set(map(str.casefold, wings))
        rooms = [row for row in self._rooms if not wings or row[0].casefold() in folded]
        return sum(row[3] for row in rooms), sum(row[4] for row in rooms)

    def shortcomings(self, wings: Collection[str] = ()) -> list[str]:
        drawers, embedded = self.counts(wings)
        if not drawers:
            return [f"Nothing that you may read has been pushed to {self.server.address}."]
        if missing := drawers - embedded:
            return [
                f"{missing} of {drawers} drawers were pushed without vectors and are found"
                " by keyword only."
            ]
        return []

    def scan(
        self, terms: Mapping[str, float], vector: NDArray[np.float32] | None, filters: Filters
    ) -> Scan:
        return ReplicaScan(self._corpus, terms, vector, filters)

    def around(self, drawer_id: int, reach: int | None) -> list[Hit]:
        """Of several homes' copies, the one that was pushed first."""
        reach = _WHOLE if reach is None else min(reach, _WHOLE)
        for source, handle in self.server.run(statements.FIRST_COPY, {"id": drawer_id}):
            span = {"source": source, "first": handle - reach, "last": handle + reach}
            return [Hit(*row[1:]) for row in self.server.run(statements.AROUND, span)]
        return []

    def sources(self) -> Iterator[Source]:
        """With their names and text only, for a self-test to draw its questions from."""
        for origin, wing, room, title, aliases, texts in self.server.run(
            statements.TEXTS_BY_SOURCE
        ):
            document = Document(title, list(map(Drawer, texts)), aliases=json.loads(aliases))
            yield Source(origin, origin, wing, room, document)
