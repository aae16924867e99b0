"""The arrays that a search reads, for one generation of the index.

They are indexed by position: the segments' drawers end to end, dead ones included.
"""

from collections.abc import Collection
from functools import cached_property
from typing import Self, get_args

import numpy as np
from numpy.typing import NDArray

from recall.reports import WingSummary
from recall.store import bm25, catalog, quantize, segments, selection, vectors
from recall.store.index import Index
from recall.store.protocol import Mask, Positions
from recall.types import Filters, Kind

_Signs = tuple[int, NDArray[np.uint64]]  # with their generation

_CACHED_FILTERS = 16


class Snapshot:
    """Use it only in a read transaction for which `current` returned it."""

    @classmethod
    def current(cls, index: Index, last: Self | None) -> Self:
        """`last` if it still holds, or else a new snapshot that reads only what has changed."""
        epoch, generation = index.get("epoch"), index.get("generation")
        if last and (last.index is not index or last.epoch != epoch):
            last = None
        if last and last.generation == generation:
            return last
        index.map_into_memory()
        with index.decoding():
            return cls(index, epoch, generation, last)

    def __init__(self, index: Index, epoch: int, generation: int, last: Self | None) -> None:
        self.index, self.epoch, self.generation = index, epoch, generation
        self.model = vectors.model_of(index)
        self.dimensions: int = index.get("dimensions") or 0
        self._masks: dict[Filters, Mask] = {}
        self._earlier_signs: _Signs | None = last._latest_signs() if last else None

        listing = segments.listing(index)
        known = last._columns if last else {}
        self._columns: dict[int, NDArray[np.void]] = {
            it.id: known[it.id] if it.id in known else segments.columns_of(index, it)
            for it in listing
        }
        sizes = [segment.size for segment in listing]
        self.offsets = dict(zip(self._columns, np.cumsum([0, *sizes]).tolist(), strict=False))
        self.size = sum(sizes)
        self.row, self.id = self._column("row"), self._column("id")
        self.source, self.slot = self._column("source"), self._column("slot")
        self.live = np.ones(self.size, np.bool_)
        for segment in listing:
            self.live[np.searchsorted(self.row, segment.dead)] = False
        self.live_count = int(np.count_nonzero(self.live))
        self.length = self._column("length") * self.live
        self.penalty = bm25.length_penalty(
            self.length.astype(np.float32), int(self.length.sum()) / max(1, self.live_count)
        )

    @cached_property
    def day(self) -> Positions:
        return self._column("day")

    @cached_property
    def speaker(self) -> Positions:
        return self._column("speaker")

    @cached_property
    def asks(self) -> Mask:
        return self._column("asks").astype(np.bool_)

    @cached_property
    def aside(self) -> Mask:
        return self._column("aside").astype(np.bool_)

    @cached_property
    def neighbours(self) -> Positions:
        """Two rows: the drawer before and the drawer after, in its source. -1 where there is none.

        Each row ends with a -1 of its own, so that no drawer's neighbour is again no drawer.
        """
        order = np.flatnonzero(self.live)
        order = order[np.argsort(self.source[order], kind="stable")]
        joined = np.diff(self.source[order]) == 0
        earlier, later = order[:-1][joined], order[1:][joined]
        neighbours = np.full((2, self.size + 1), -1, np.intp)
        neighbours[0, later], neighbours[1, earlier] = earlier, later
        return neighbours

    @cached_property
    def source_penalty(self) -> bm25.Floats:
        """BM25's length penalty for each source as a whole, by its id."""
        lengths = np.bincount(self.source, self.length).astype(np.float64)
        return bm25.length_penalty(lengths, lengths.sum() / max(1, np.count_nonzero(lengths)))

    @cached_property
    def wings(self) -> list[WingSummary]:
        return catalog.wings(self.index)

    @cached_property
    def signs(self) -> NDArray[np.uint64]:
        """The sign blocks side by side, by slot."""
        words = quantize.sign_words(self.dimensions)
        listing = self.index.run("SELECT block, generation FROM sign_blocks")
        blocks = 1 + max(
            [int(self.slot.max(initial=0)) // vectors.BLOCK, *(row[0] for row in listing)]
        )
        signs = np.zeros((words + 1, blocks * vectors.BLOCK), np.uint64)
        seen = -1
        if self._earlier_signs and len(self._earlier_signs[1]) == len(signs):
            seen, earlier = self._earlier_signs
            signs[:, : earlier.shape[1]] = earlier[:, : signs.shape[1]]
        self._earlier_signs = None
        with self.index.decoding():
            for block, generation in listing:
                if generation > seen:
                    start = block * vectors.BLOCK
                    signs[:, start : start + vectors.BLOCK] = vectors.sign_block(self.index, block)
        return signs

    @cached_property
    def embedded(self) -> Mask:
        """The live drawers that have a vector."""
        has_vector: Mask = self.signs[-1].astype(np.bool_)
        return has_vector[self.slot] & self.live

    @cached_property
    def embedded_count(self) -> int:
        return int(np.count_nonzero(self.embedded))

    @cached_property
    def slots_in_use(self) -> Mask:
        return self.slots_of(self.live)

    def counts(self, wings: Collection[str]) -> tuple[int, int]:
        if not wings:
            return self.live_count, self.embedded_count
        folded = set(map(str.casefold, wings))
        spelt = tuple(it.name for it in self.wings if it.name.casefold() in folded)
        held = self.allowed(Filters(wings=spelt or tuple(wings), kinds=get_args(Kind)))
        return int(np.count_nonzero(held)), int(np.count_nonzero(held & self.embedded))

    def shortcomings(self, wings: Collection[str] = ()) -> list[str]:
        drawers, embedded = self.counts(wings)
        if not drawers:
            return [f"Nothing is indexed in {self.index.path.parent}; run `recall ingest FOLDER`."]
        if missing := drawers - embedded:
            return [
                f"{missing} of {drawers} drawers have no vectors yet and are found by"
                " keyword only; `recall sync` makes them."
            ]
        return []

    def slots_of(self, drawers: Mask) -> Mask:
        """The slots that hold those drawers' vectors."""
        slots = np.zeros(self.signs.shape[1], np.bool_)
        slots[self.slot[drawers & self.embedded]] = True
        return slots

    def best_first(self, positions: Positions, scores: bm25.Floats) -> Positions:
        """Ties go by the drawers' ids, so that the order owes nothing to the order of ingest."""
        return positions[np.lexsort((self.id[positions], -scores))]

    def allowed(self, filters: Filters) -> Mask:
        """The live drawers that pass the filters; `live` itself if there are none."""
        if filters not in self._masks:
            if len(self._masks) >= _CACHED_FILTERS:
                self._masks.clear()
            self._masks[filters] = self._filter(filters)
        return self._masks[filters]

    def _filter(self, filters: Filters) -> Mask:
        mask = self.live
        if (source_ids := selection.sources_matching(self.index, filters)) is not None:
            mask = mask & np.isin(self.source, source_ids)
        if not filters.kinds and (history := selection.history(self.index)):
            mask = mask & ~np.isin(self.source, history)
        if filters.speakers:
            mask = mask & np.any([self._spoken_by(name) for name in filters.speakers], axis=0)
        if filters.since:
            mask = mask & (self.day >= filters.since.toordinal())
        if filters.until:
            mask = mask & (self.day > 0) & (self.day <= filters.until.toordinal())
        return mask

    def _spoken_by(self, name: str) -> Mask:
        lowest, highest = selection.speaker_codes(name)
        return (lowest <= self.speaker) & (self.speaker <= highest)

    def _column(self, name: str) -> Positions:
        parts = [columns[name] for columns in self._columns.values()]
        return np.concatenate([np.empty(0, np.int64), *parts], dtype=np.int64)

    def _latest_signs(self) -> _Signs | None:
        return (self.generation, self.signs) if "signs" in vars(self) else self._earlier_signs
