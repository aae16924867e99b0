"""Bringing a replica up to date with some wings of a home."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from recall.errors import RecallError, UsageError
from recall.ingest.indexer import Indexer
from recall.reports import Report
from recall.search import filters
from recall.store import vectors
from recall.store.index import Index
from recall.store.postgres import outgoing
from recall.store.postgres.address import Address
from recall.store.postgres.outgoing import State
from recall.store.postgres.writing import Held, Writer
from recall.store.snapshot import Snapshot
from recall.upkeep import health

Item = TypeVar("Item")

BATCH = 4096  # drawers in a transaction, unless one source has more


@dataclass
class Outgoing:
    """What is sent of one wing."""

    wing: str
    sources: int = 0
    drawers: int = 0


@dataclass
class Push(Report):
    """`sources` and `drawers` are those sent; `removed` and `unchanged` count sources too."""

    replica: str
    wings: list[Outgoing]
    sources: int
    drawers: int
    removed: int
    unchanged: int
    done: bool = False
    notes: list[str] = field(default_factory=list)


def push(
    indexer: Indexer,
    url: str,
    wings: Sequence[str],
    everything: bool,
    dry_run: bool,
    shards: Sequence[str] = (),
) -> Push:
    """A dry run leaves the replica alone. Any run first brings the index up to date."""
    if bool(wings) == everything:
        raise UsageError("Name the wings to push with --wing, or else give --all.")
    address, shard_addresses = Address.parse(url), list(map(Address.parse, shards))
    with Writer.open(address, indexer.databases.archive.identity()) as writer:
        notes = _catch_up(indexer, with_vectors=bool(writer.model()))
        index = indexer.databases.index
        # Another model's text cannot arrive, but what was forgotten must still leave.
        mismatch = _mismatch(writer, index, address)
        plan = _Plan(index, writer.held(), wings, sends=not mismatch)
        if mismatch and not plan.withdrawn:
            raise RecallError(mismatch)
        if plan.withdrawn:
            _check_roots(indexer)
        report = plan.report(str(address), [*notes, *filter(None, [mismatch])])
        writer.check_may_push([it.wing for it in report.wings if it.sources])
        if dry_run:
            return report
        writer.prepare(shard_addresses)
        with (archive := indexer.databases.archive).write():
            archive.set("has_pushed", True)
        _withdraw(writer, plan)
        if mismatch:
            raise RecallError(f"{report.removed} sources were removed, but none sent: {mismatch}")
        _send(writer, plan, indexer, address)
    report.done = True
    return report


class _Plan:
    """Nothing new leaves a wing that is not named, but no wing keeps text that the home lacks."""

    def __init__(
        self, index: Index, held: dict[int, Held], named: Sequence[str], *, sends: bool
    ) -> None:
        local = outgoing.states(index)
        known = {it.wing for it in local.values()} | {it.state.wing for it in held.values()}
        self.wings = _exactly(named, known) if named else sorted(known)
        self.wings = self.wings if sends else []
        self.held, self.unchanged, self.outdated = held, 0, 0
        self.due: dict[str, State] = {}
        self.withdrawn = set(held)
        for key, state in local.items():
            earlier = held[code].state if (code := outgoing.key_code(key)) in held else None
            if state.wing not in self.wings:
                if earlier and not _still_holds(index, key, earlier, state):
                    self.outdated += 1
                    continue
            elif state == earlier:
                self.unchanged += 1
            else:
                self.due[key] = state
            self.withdrawn.discard(code)

    def report(self, replica: str, notes: list[str]) -> Push:
        wings = {name: Outgoing(name) for name in self.wings}
        for state in self.due.values():
            wings[state.wing].sources += 1
            wings[state.wing].drawers += state.drawers
        if self.outdated:
            notes.append(
                f"{self.outdated} of the sources to remove have changed in wings that were not"
                " named; a push of their wings sends them again."
            )
        if waiting := sum(it.drawers - it.embedded for it in self.due.values()):
            notes.append(f"{waiting} drawers go without vectors; `recall sync` and push again.")
        sent = len(self.due), sum(it.drawers for it in wings.values())
        return Push(
            replica, [*wings.values()], *sent, len(self.withdrawn), self.unchanged, notes=notes
        )


def _exactly(named: Sequence[str], known: set[str]) -> list[str]:
    """A name that is a wing's as it stands does not also send others that are spelt nearly so."""
    loose = [name for name in named if name not in known]
    return sorted({*known.intersection(named), *filters.existing_wings(loose, known)})


def _still_holds(index: Index, key: str, earlier: State, now: State) -> bool:
    return now.digest == earlier.digest or outgoing.has_only_grown(index, key, earlier)


def _catch_up(indexer: Indexer, *, with_vectors: bool) -> list[str]:
    """Or text that was made private since the last sync would leave."""
    notes = indexer.finish_additions()
    with_vectors = with_vectors or bool(vectors.model_of(indexer.databases.index))
    return notes + indexer.sync(with_vectors=with_vectors).notes


def _check_roots(indexer: Indexer) -> None:
    """An index that was made again while a drive was away lacks notes that are not gone."""
    for root in health.status(indexer).roots:
        if not (root.reachable or root.files):
            raise RecallError(
                f"{root.path} is unreachable and not in the index, so a push would remove its"
                " notes. Mount it, or drop it with `recall sources --remove`."
            )


def _mismatch(writer: Writer, index: Index, address: Address) -> str | None:
    with index.read():
        ours, theirs = (index.get("model"), index.get("dimensions")), writer.model()
    if not (theirs and ours[0]) or theirs == ours:
        return None
    return (
        f"{address} holds vectors of {theirs[0]} ({theirs[1]} dimensions), and this home of"
        f" {ours[0]} ({ours[1]}). Run `recall rebuild --model {theirs[0]}`, or push to a new"
        " replica, such as one with ?schema=NAME in its URL."
    )


def _withdraw(writer: Writer, plan: _Plan) -> None:
    by_shard = defaultdict(list)
    for code in plan.withdrawn:
        by_shard[plan.held[code].shard].append((code, plan.held[code].state.drawers))
    for shard, sized in by_shard.items():
        for codes in _batches(sized):
            writer.replace(shard, codes, [], [])


def _send(writer: Writer, plan: _Plan, indexer: Indexer, address: Address) -> None:
    by_shard = defaultdict(list)
    for key, state in sorted(plan.due.items(), key=lambda it: it[1].wing):
        by_shard[writer.shard_of(outgoing.key_code(key))].append((key, state.drawers))
    index, snapshot, done = indexer.databases.index, None, 0
    for shard, sized in by_shard.items():
        for keys in _batches(sized):
            block = writer.new_block()
            with index.read():
                snapshot = Snapshot.current(index, snapshot)
                if snapshot.model and not writer.model():
                    writer.offer_model(snapshot.model, snapshot.dimensions)
                if mismatch := _mismatch(writer, index, address):
                    raise RecallError(mismatch)
                sources, drawers = outgoing.read(snapshot, keys, block, plan.wings)
            old = [code for code in map(outgoing.key_code, keys) if code in plan.held]
            writer.replace(shard, old, sources, drawers)
            done += len(keys)
            indexer.progress("Pushing", done, len(plan.due) + 1)
    if plan.due or plan.held:
        writer.finish()
    indexer.progress("Pushing", done + 1, done + 1)


def _batches(sized: Iterable[tuple[Item, int]]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    room = BATCH
    for item, size in sized:
        batch.append(item)
        if (room := room - size) <= 0:
            yield batch
            batch, room = [], BATCH
    if batch:
        yield batch
