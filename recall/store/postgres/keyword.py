"""The keyword side of one query against a replica: BM25 over the posting lists of some blocks.

A source lies within one block, so the lists of the candidates' blocks tell all that ranking asks
about them, their neighbours and their sources, however large the replica is.
"""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from recall.store import bm25
from recall.store.bm25 import Floats
from recall.store.postgres import rows, statements
from recall.store.postgres.corpus import Corpus
from recall.store.protocol import Positions

# In so small a replica the candidates lie in most of the blocks. Their lists are then all fetched
# at the start, and ranked here several times as fast as the server would.
FETCHED_WHOLE_UP_TO = 250_000

_ARRAY_HEADER = 20  # bytes, of `array_send`
_ELEMENT = np.dtype([("size", ">i4"), ("value", ">i8")])


class KeywordScores:
    """`by_block` is the filters' condition, if they only concern wing and kind."""

    def __init__(self, corpus: Corpus, terms: Mapping[str, float], by_block: str | None) -> None:
        self._corpus, self._codes = corpus, [rows.term_code(term) for term in terms]
        self._is_whole = not terms or (not corpus.shards and corpus.drawers <= FETCHED_WHOLE_UP_TO)
        self.can_rank = self._is_whole and by_block is not None
        self._blocks: set[int] = set()
        self._lists: list[Any] = []
        if terms and self._is_whole:
            statement = statements.lists(by_block or "true", in_blocks=False)
            self._lists = corpus.server.run(statement, {"terms": rows.array(self._codes)})
        self._decode()
        self.holding = (
            np.bincount(self._term, minlength=len(terms))
            if self._is_whole
            else holding(corpus, terms)
        )
        self.importance = bm25.idf(self.holding, corpus.drawers) * list(terms.values())

    def for_ranking(self, required: Collection[int] = ()) -> dict[str, Any]:
        """The values that `statements.by_keyword` takes."""
        weights = dict.fromkeys(required, 0.0) | dict(
            zip(self._codes, self.importance, strict=True)
        )
        least, more = bm25.length_penalty(np.array([0.0, 1.0]), self._corpus.drawer_length).tolist()
        return {
            "required": rows.array(required),
            "terms": rows.array(sorted(weights)),
            "importance": rows.array(weights[code] for code in sorted(weights)),
            "least_penalty": least,
            "penalty_slope": more - least,
        }

    def best(self, depth: int) -> list[int]:
        """Of the allowed drawers, in no order. Only if it `can_rank`."""
        starts = np.flatnonzero(np.diff(self._handle, prepend=-1))
        scores = np.add.reduceat(self._gains(slice(None)), starts)[self._allowed[starts]]
        handles = self._handle[starts[self._allowed[starts]]]
        if len(handles) > depth:
            handles = handles[np.argpartition(scores, -depth)[-depth:]]
        return list(handles.tolist())

    def of_drawers(self, handles: Positions) -> Floats:
        matches, owners = self._between(handles, handles)
        return np.bincount(owners, self._gains(matches), len(handles)).astype(np.float32)

    def of_sources(self, first: Positions, last: Positions, lengths: Positions) -> Floats:
        """The BM25 of each source, taken as one text."""
        penalty = bm25.length_penalty(lengths.astype(np.float64), self._corpus.source_length)
        return self.importance @ bm25.saturation(self.counts(first, last), penalty)

    def counts(self, first: Positions, last: Positions) -> Floats:
        """Each term's occurrences in each run of drawers."""
        matches, owners = self._between(first, last)
        shape = len(self._codes), len(first)
        cells = self._term[matches] * shape[1] + owners
        counts = np.bincount(cells, self._entry[matches] & 0xFF, shape[0] * shape[1])
        return counts.reshape(shape).astype(np.float64, copy=False)

    def fetch_for(self, handles: Positions) -> None:
        """Must come before any question about these drawers or their sources."""
        if self._is_whole:
            return
        if blocks := set((handles >> rows.PLACE_BITS).tolist()) - self._blocks:
            wanted = {"terms": rows.array(self._codes), "blocks": rows.array(blocks)}
            self._lists += self._corpus.server.run(statements.lists("true", in_blocks=True), wanted)
            self._blocks |= blocks
            self._decode()

    def _decode(self) -> None:
        """Into parallel arrays, in the order of the handles."""
        codes, blocks, allowed, blobs = zip(*self._lists, strict=True) if self._lists else [()] * 4
        data = b"".join(blob[_ARRAY_HEADER:] for blob in blobs)
        entries = np.frombuffer(data, _ELEMENT)["value"].astype(np.int64)
        sizes = (np.array(list(map(len, blobs)), np.intp) - _ARRAY_HEADER) // _ELEMENT.itemsize
        its_list = np.arange(len(sizes)).repeat(sizes)
        handles = np.array(blocks, np.int64)[its_list] << rows.PLACE_BITS | entries >> 24
        order, numbers = handles.argsort(), {code: at for at, code in enumerate(self._codes)}
        self._handle, self._entry, its_list = handles[order], entries[order], its_list[order]
        self._term = np.array([numbers[code] for code in codes], np.intp)[its_list]
        self._allowed = np.array(allowed, np.bool_)[its_list]

    def _gains(self, matches: Positions | slice) -> Floats:
        entries = self._entry[matches]
        lengths, counts = (it.astype(np.float32) for it in (entries >> 8 & 0xFFFF, entries & 0xFF))
        penalty = bm25.length_penalty(lengths, self._corpus.drawer_length)
        return self.importance[self._term[matches]] * bm25.saturation(counts, penalty)

    def _between(self, first: Positions, last: Positions) -> tuple[Positions, Positions]:
        """The matches in each run of drawers, and for each the number of its run."""
        start = self._handle.searchsorted(first)
        sizes = self._handle.searchsorted(last, "right") - start
        owners = np.arange(len(first)).repeat(sizes)
        return np.arange(len(owners)) + (start + sizes - sizes.cumsum())[owners], owners


def holding(corpus: Corpus, terms: Collection[str]) -> Positions:
    """How many drawers hold each term."""
    codes = [rows.term_code(term) for term in terms]
    found = dict(corpus.server.run(statements.holding(corpus.shards), {"terms": rows.array(codes)}))
    return np.array([found.get(code, 0) for code in codes], np.intp)
