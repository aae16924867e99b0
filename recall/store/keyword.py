"""The keyword side of one query: BM25 over the stored postings."""

from collections.abc import Collection, Mapping

import numpy as np

from recall.store import bm25, postings
from recall.store.database import numbers, strings
from recall.store.protocol import Mask, Positions
from recall.store.snapshot import Snapshot


class Matches:
    """Every occurrence of some terms in a live drawer, as parallel arrays."""

    def __init__(self, snapshot: Snapshot, terms: Collection[str]) -> None:
        numbering = {term: number for number, term in enumerate(terms)}
        lists = snapshot.index.run(
            "SELECT segment, term, data FROM postings"
            " WHERE segment IN carray(?) AND term IN carray(?) ORDER BY segment, term",
            numbers(list(snapshot.offsets)),
            strings(numbering),
        )
        with snapshot.index.decoding():
            entries, sizes = postings.decode([row[2] for row in lists])
            offsets = np.array([snapshot.offsets[row[0]] for row in lists], np.intp)
            self.position = offsets.repeat(sizes) + entries["position"]
            self.term = np.array([numbering[row[1]] for row in lists], np.intp).repeat(sizes)
            self.count = entries["count"].astype(np.float32)
            live = snapshot.live[self.position]
        if not live.all():
            self.position, self.term = self.position[live], self.term[live]
            self.count = self.count[live]


class KeywordScores:
    """`scores` holds every drawer's BM25 for terms that each have a weight."""

    def __init__(self, snapshot: Snapshot, terms: Mapping[str, float]) -> None:
        self.snapshot = snapshot
        self.matches = matches = Matches(snapshot, terms)
        self.holding = np.bincount(matches.term, minlength=len(terms))
        self.importance = bm25.idf(self.holding, snapshot.live_count) * list(terms.values())
        saturation = bm25.saturation(matches.count, snapshot.penalty[matches.position])
        gains = self.importance[matches.term] * saturation
        self.scores = np.bincount(matches.position, gains, snapshot.size).astype(np.float32)

    def leaders(self, allowed: Mask, depth: int) -> Positions:
        """The best of the allowed drawers that match at all."""
        found = np.flatnonzero((self.scores > 0) & allowed)  # a partition is slow on many zeros
        if len(found) > depth:
            scores = self.scores[found]
            found = found[scores >= np.partition(scores, -depth)[-depth]]
        return self.snapshot.best_first(found, self.scores[found])[:depth]

    def terms_in(self, positions: Positions) -> Mask:
        """For each term, which of the drawers hold it. Position -1 holds none."""
        return self._counts(self.matches.position, positions, self.snapshot.size + 1) > 0

    def of_sources(self, sources: Positions) -> bm25.Floats:
        """The BM25 of each source, taken as one text."""
        penalty = self.snapshot.source_penalty
        counts = self._counts(self.snapshot.source[self.matches.position], sources, len(penalty))
        return self.importance @ bm25.saturation(counts, penalty[sources])

    def _counts(self, owners: Positions, wanted: Positions, size: int) -> bm25.Floats:
        """Each term's occurrences in each of `wanted`, given the owner of every match."""
        column_of = np.zeros(size, np.int32)  # counted from 1
        column_of[wanted] = np.arange(1, wanted.size + 1).reshape(wanted.shape)
        columns = column_of.take(owners)
        kept = np.flatnonzero(columns > 0)
        terms, width = len(self.importance), wanted.size + 1
        cells = self.matches.term[kept] * width + columns[kept]
        counts = np.bincount(cells, self.matches.count[kept], terms * width).reshape(terms, width)
        return counts[:, column_of[wanted]].astype(np.float64, copy=False)


def commonest(snapshot: Snapshot, terms: Collection[str]) -> str | None:
    holding = np.bincount(Matches(snapshot, terms).term)
    return list(terms)[holding.argmax()] if len(holding) else None


def holding_all(snapshot: Snapshot, terms: Collection[str]) -> Mask:
    counts = np.bincount(Matches(snapshot, terms).position, minlength=snapshot.size)
    return np.asarray(counts == len(terms))
