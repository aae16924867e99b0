"""One query against a replica: a `protocol.Scan`. The server picks, and the client scores."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import repeat, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from recall.records import Filters, Hit
from recall.store import bm25, quantize, selection, similarity
from recall.store.bm25 import Floats
from recall.store.postgres import conditions, rows, statements
from recall.store.postgres.server import Server
from recall.store.protocol import Candidates, Leaders, Mask, Positions
from recall.store.vectors import Model

# So few vectors are compared one by one. The graph would seldom come upon them.
EXACT_UP_TO = 10_000
_FIRST_READ = 128


class Corpus(NamedTuple):
    shards: int
    drawers: int
    embedded: int
    model: Model | None
    drawer_length: float  # on average
    source_length: float


class Facts(NamedTuple):
    handle: int
    id: int
    source: int
    day: int
    speaker: int
    length: int
    aside: bool
    wing: str
    kind: str
    cosine: float | None
    terms: list[int]


class ReplicaScan:
    def __init__(
        self,
        server: Server,
        corpus: Corpus,
        terms: Mapping[str, float],
        vector: NDArray[np.float32] | None,
        filters: Filters,
    ) -> None:
        self._server, self._corpus, self._vector = server, corpus, vector
        self._has_filters = filters != Filters()
        self._filtered, filter_values = conditions.of(filters)
        self._allowed = self._filtered
        self._facts: dict[int, Facts] = {}
        self._codes = np.array([rows.term_code(term) for term in terms], np.int64)
        holding = self._holding(terms)
        self.size, self.is_known = corpus.drawers, holding > 0
        self.importance = bm25.idf(holding, corpus.drawers) * list(terms.values())
        least, one_more = bm25.length_penalty(np.array([0.0, 1.0]), corpus.drawer_length).tolist()
        self._values: dict[str, Any] = {
            **filter_values,
            "terms": rows.array(self._codes.tolist()),
            "importance": rows.array(self.importance.tolist()),
            "least_penalty": least,
            "penalty_slope": one_more - least,
            "vector": None if vector is None else str(quantize.to_int8(vector).tolist()),
        }

    def require(self, terms: Collection[str], accept: Callable[[str], bool], depth: int) -> None:
        required = {rows.term_code(term) for term in terms}
        unscored = required.difference(self._codes.tolist())
        values = {
            **self._values,
            "required": rows.array(required),
            "terms": rows.array([*self._codes.tolist(), *unscored]),
            "importance": rows.array([*self.importance.tolist(), *repeat(0, len(unscored))]),
        }
        shards, most = self._corpus.shards, max(_FIRST_READ, depth)
        while True:
            best = (
                statements.by_keyword(shards, self._filtered, most, len(required))
                if required
                else statements.by_id(shards, self._filtered, most)
            )
            read = self._server.run(statements.texts(best), values)
            accepted = [handle for handle, *parts in read if any(map(accept, parts))]
            if len(accepted) >= depth or len(read) < most:
                break
            most *= 4
        self._allowed = "handle = ANY(%(accepted)s::bigint[])"
        self._values["accepted"] = rows.array(accepted)

    def leaders(self, depth: int) -> Leaders:
        shards, sides = self._corpus.shards, {}
        if self.is_known.any():
            sides["keyword"] = statements.by_keyword(shards, self._allowed, depth)
        if self._vector is not None:
            dimensions = None if self._is_narrow else len(self._vector)
            sides["vector"] = statements.by_vector(shards, self._allowed, depth, dimensions)
        answers = self._server.run_together(map(statements.facts, sides.values()), self._values)
        found = dict(zip(sides, map(self._learn, answers), strict=True))
        by_keyword, by_vector = found.get("keyword", []), found.get("vector", [])
        if "vector" in sides and len(by_vector) < depth and not self._is_narrow:
            # A walk of the graph gives up after so many steps, with whatever it has.
            by_vector = self._find(statements.by_vector(shards, self._allowed, depth, None))
        nearest = _best_first(by_vector, self._cosines(by_vector))
        cosines = self._cosines(self._of(nearest))
        return Leaders(_best_first(by_keyword, self._keyword(by_keyword)), nearest, cosines)

    def turns_beside(self, handles: Positions) -> Positions:
        beside = {
            (it.handle + step, it.source)
            for it in self._of(handles)
            for step in (-1, 1)
            if it.speaker or it.kind == "conversation"
        }
        wanted = rows.array(handle for handle, _ in beside)
        found = self._find(statements.GIVEN, self._allowed, handles=wanted) if beside else []
        return _handles(it for it in found if it.speaker and (it.handle, it.source) in beside)

    def commonest(self, terms: Collection[str]) -> str | None:
        holding = self._holding(terms)
        return list(terms)[holding.argmax()] if holding.any() else None

    def names_near(self, name: str) -> list[str]:
        start, end = selection.halves(name)
        ends = {"start_up": start + selection.AFTER_ALL, "end_up": end + selection.AFTER_ALL}
        values = {"start": start, "end": end, "length": len(name), **ends}
        return sorted({row[0] for row in self._server.run(statements.NAMES_NEAR, values)})

    def named(self, names: list[str], most: int) -> Positions:
        shortened = [name[: rows.LONGEST_NAME] for name in names]
        found = self._find(statements.NAMED, self._allowed, names=shortened)
        return _best_first(found, self._keyword(found))[:most]

    def in_wing(self, wing: str, handles: Positions) -> Mask:
        return np.array([it.wing == wing for it in self._of(handles)], np.bool_)

    def describe(self, handles: Positions) -> Candidates:
        head = self._of(handles)
        _, ids, source, day, speaker, length, aside = (
            np.array([it[:7] for it in head], np.intp).reshape(-1, 7).T
        )
        places = handles + np.array([[-1], [-2], [1]])
        wanted = {"handles": rows.array(set(places.flat)), "sources": rows.array(set(source))}
        drawers, sources = (
            {row[0]: row[1:] for row in answer}
            for answer in self._server.run_together(
                [statements.NEIGHBOURS, statements.SOURCES], self._values | wanted
            )
        )
        nothing = (None, 0, False, [0] * len(self._codes))
        before, further, after = (
            [
                found if (found := drawers.get(handle, nothing))[0] == it.source else nothing
                for handle, it in zip(row, head, strict=True)
            ]
            for row in places.tolist()
        )
        own = [it.terms for it in head]
        counts = [
            self._counts(own),
            *(self._counts([it[3] for it in row]) for row in (before, further, after)),
        ]
        whole = [sources[it.source] for it in head]
        return Candidates(
            *(handles, ids, source, day, speaker, length, aside.astype(np.bool_)),
            opens=handles == source,
            follows_question=np.array([it[2] for it in before], np.bool_),
            keyword=self._keyword(head),
            keyword_before=self._bm25(
                counts[1], [it[1] for it in before], self._corpus.drawer_length
            ),
            keyword_of_source=self._bm25(
                self._counts([it[1] for it in whole]),
                [it[0] for it in whole],
                self._corpus.source_length,
            ),
            cosine=self._cosines(head),
            embedded=np.array([it.cosine is not None for it in head], np.bool_),
            holds=np.stack(counts, axis=1) > 0,
        )

    def ids(self, handles: Positions) -> Positions:
        return np.array([it.id for it in self._of(handles)], np.intp)

    def hits(self, handles: Positions, scores: Sequence[float] = ()) -> list[Hit]:
        found = self._server.run(statements.HITS, {"handles": rows.array(handles.tolist())})
        fields = {row[0]: row[1:] for row in found}
        scored = zip(handles.tolist(), scores or repeat(0.0), strict=False)
        return list(starmap(Hit, (fields[handle] + (score,) for handle, score in scored)))

    @property
    def _is_narrow(self) -> bool:
        return "accepted" in self._values or self._filters_are_narrow

    @cached_property
    def _filters_are_narrow(self) -> bool:
        if self._corpus.embedded <= EXACT_UP_TO or not self._has_filters:
            return self._corpus.embedded <= EXACT_UP_TO
        count = statements.count_up_to(self._corpus.shards, self._filtered, EXACT_UP_TO + 1)
        return bool(self._server.value(count, self._values) <= EXACT_UP_TO)

    def _holding(self, terms: Collection[str]) -> Positions:
        codes = [rows.term_code(term) for term in terms]
        found = (
            dict(self._server.run(statements.HOLDING, {"terms": rows.array(codes)}))
            if codes
            else {}
        )
        return np.array([found.get(code, 0) for code in codes], np.intp)

    def _find(self, among: str, condition: str = "true", **values: Any) -> list[Facts]:
        return self._learn(
            self._server.run(statements.facts(among, condition), self._values | values)
        )

    def _learn(self, answer: list[Any]) -> list[Facts]:
        found = list(map(Facts._make, answer))
        self._facts.update((it.handle, it) for it in found)
        return found

    def _of(self, handles: Positions) -> list[Facts]:
        return [self._facts[handle] for handle in handles.tolist()]

    def _counts(self, elements: list[list[int]]) -> Floats:
        """As (term, drawer)."""
        found = np.array(elements, np.int64).reshape(len(elements), len(self._codes))
        counts = (found & rows.MOST_COUNTED) * (found >> rows.COUNT_BITS == self._codes)
        return np.asarray(counts.T, np.float64)

    def _bm25(self, counts: Floats, lengths: list[int], average: float) -> Floats:
        penalty = bm25.length_penalty(np.array(lengths, np.float64), average)
        return np.asarray((self.importance[:, None] * bm25.saturation(counts, penalty)).sum(axis=0))

    def _keyword(self, drawers: list[Facts]) -> Floats:
        counts, lengths = self._counts([it.terms for it in drawers]), [it.length for it in drawers]
        return self._bm25(counts, lengths, self._corpus.drawer_length).astype(np.float32)

    def _cosines(self, drawers: list[Facts]) -> NDArray[np.float32]:
        cosines = np.array([it.cosine for it in drawers], np.float64)  # None becomes NaN
        return np.nan_to_num(similarity.rescaled(cosines, self._corpus.model)).astype(np.float32)


def _handles(drawers: Iterable[Facts]) -> Positions:
    return np.array([it.handle for it in drawers], np.intp)


def _best_first(drawers: list[Facts], scores: Floats) -> Positions:
    handles = _handles(drawers)
    return handles[np.lexsort((handles, np.array([it.id for it in drawers]), -scores))]
