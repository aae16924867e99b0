"""One query against a replica: a `protocol.Scan`. The server picks, and the client scores."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import repeat, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from recall.errors import UsageError
from recall.store import quantize, selection, similarity
from recall.store.bm25 import Floats
from recall.store.postgres import conditions, keyword, rows, statements
from recall.store.postgres.corpus import Corpus
from recall.store.protocol import Candidates, Leaders, Mask, Positions
from recall.types import Filters, Hit

# So few vectors are compared one by one. The graph would seldom come upon them.
EXACT_UP_TO = 20_000
_FIRST_READ = 128
MOST_READ = 1 << 17  # drawers, in looking for a phrase


class Facts(NamedTuple):
    handle: int
    id: int
    source: int
    source_end: int
    source_length: int
    day: int
    speaker: int
    length: int
    aside: bool
    follows_question: bool
    wing: str
    kind: str
    cosine: float | None


class ReplicaScan:
    def __init__(
        self,
        corpus: Corpus,
        terms: Mapping[str, float],
        vector: NDArray[np.float32] | None,
        filters: Filters,
    ) -> None:
        self._corpus, self._server, self._filters = corpus, corpus.server, filters
        self._allowed = self._filtered = conditions.of(filters)
        self._is_narrowed = False
        self._facts: dict[int, Facts] = {}
        by_block = (
            self._filtered if filters == Filters(filters.wings, kinds=filters.kinds) else None
        )
        self._keyword = keyword.KeywordScores(corpus, terms, by_block)
        self.size, self.is_known = corpus.drawers, self._keyword.holding > 0
        self.importance = self._keyword.importance
        self._dimensions = 0 if vector is None else len(vector)
        self._values = {"vector": None if vector is None else rows.vector(quantize.to_int8(vector))}

    def require(self, terms: Collection[str], accept: Callable[[str], bool], depth: int) -> None:
        required = {rows.term_code(term) for term in terms}
        shards, most = self._corpus.shards, max(_FIRST_READ, depth)
        while True:
            best = (
                statements.by_keyword(shards, self._filtered, most, len(required))
                if required
                else statements.by_id(shards, self._filtered, most)
            )
            read = self._server.run(statements.texts(best), self._keyword.for_ranking(required))
            accepted = [handle for handle, *parts in read if any(map(accept, parts))]
            if len(accepted) >= depth or len(read) < most:
                break
            if most >= MOST_READ:
                raise UsageError(
                    "Too many drawers hold the phrase's words; add a word or a filter."
                )
            most *= 4
        self._allowed, self._is_narrowed = "handle = ANY(%(accepted)s::bigint[])", True
        self._values["accepted"] = rows.array(accepted)

    def leaders(self, depth: int) -> Leaders:
        shards, values = self._corpus.shards, dict(self._values)
        if (self._keyword.can_rank and not self._is_narrowed) or not self.is_known.any():
            sides, values["handles"] = [statements.GIVEN], rows.array(self._keyword.best(depth))
        else:
            sides = [statements.by_keyword(shards, self._allowed, depth)]
            values |= self._keyword.for_ranking()
        is_exact = not self._dimensions or self._is_narrowed or self._few_are_allowed
        if self._dimensions:
            graph = 0 if is_exact else self._dimensions
            sides.append(statements.by_vector(shards, self._allowed, depth, graph))
        answers = self._server.run_together(map(statements.facts, sides), values)
        by_keyword, by_vector, *_ = *map(self._learn, answers), []
        if len(by_vector) < depth and not is_exact:  # a walk of the graph gives up in the end
            by_vector = self._find(statements.by_vector(shards, self._allowed, depth, 0))
        self._keyword.fetch_for(_handles(by_keyword + by_vector))
        nearest = _best_first(by_vector, self._cosines(by_vector))
        return Leaders(self._by_keyword(by_keyword), nearest, self._cosines(self._of(nearest)))

    def turns_beside(self, handles: Positions) -> Positions:
        beside = {
            handle
            for it in self._of(handles)
            for handle in (it.handle - 1, it.handle + 1)
            if (it.speaker or it.kind == "conversation") and it.source <= handle <= it.source_end
        }
        return _handles(it for it in self._allowed_of(beside) if it.speaker)

    def commonest(self, terms: Collection[str]) -> str | None:
        holding = keyword.holding(self._corpus, terms)
        return list(terms)[holding.argmax()] if holding.any() else None

    def names_near(self, name: str) -> list[str]:
        start, end = selection.halves(name)
        ends = {"start_up": start + selection.AFTER_ALL, "end_up": end + selection.AFTER_ALL}
        values = {"start": start, "end": end, "length": len(name), **ends}
        return sorted({row[0] for row in self._server.run(statements.NAMES_NEAR, values)})

    def named(self, names: list[str], most: int) -> Positions:
        shortened = [name[: rows.LONGEST_NAME] for name in names]
        openings = self._server.run(statements.NAMED, {"names": shortened})
        return self._by_keyword(self._allowed_of([handle for (handle,) in openings]))[:most]

    def in_wing(self, wing: str, handles: Positions) -> Mask:
        return np.array([it.wing == wing for it in self._of(handles)], np.bool_)

    def describe(self, handles: Positions) -> Candidates:
        head = self._of(handles)
        columns = np.array([it[:10] for it in head], np.intp).reshape(-1, 10).T
        _, ids, source, source_end, source_length, day, speaker, length, aside, follows = columns
        places = handles + np.array([[0], [-1], [-2], [1]])
        places[(places < source) | (places > source_end)] = -1
        holds = self._keyword.counts(places.ravel(), places.ravel()) > 0
        return Candidates(
            handles,
            ids,
            source,
            day,
            speaker,
            length,
            aside > 0,
            opens=handles == source,
            follows_question=follows > 0,
            keyword=self._keyword.of_drawers(handles),
            keyword_before=self._keyword.of_drawers(places[1]),
            keyword_of_source=self._keyword.of_sources(source, source_end, source_length),
            cosine=self._cosines(head),
            embedded=np.array([it.cosine is not None for it in head], np.bool_),
            holds=holds.reshape(len(holds), *places.shape),
        )

    def ids(self, handles: Positions) -> Positions:
        return np.array([it.id for it in self._of(handles)], np.intp)

    def hits(self, handles: Positions, scores: Sequence[float] = ()) -> list[Hit]:
        found = self._server.run(statements.HITS, {"handles": rows.array(handles.tolist())})
        fields = {row[0]: row[1:] for row in found}
        scored = zip(handles.tolist(), scores or repeat(0.0), strict=False)
        return list(starmap(Hit, (fields[handle] + (score,) for handle, score in scored)))

    @cached_property
    def _few_are_allowed(self) -> bool:
        wings, embedded = self._filters.wings, self._corpus.embedded
        at_most = sum(embedded[wing] for wing in wings or embedded)
        if at_most <= EXACT_UP_TO or self._filters == Filters(wings):
            return at_most <= EXACT_UP_TO
        count = statements.count_up_to(self._corpus.shards, self._filtered, EXACT_UP_TO + 1)
        return bool(self._server.value(count, {}) <= EXACT_UP_TO)

    def _allowed_of(self, handles: Collection[int]) -> list[Facts]:
        if not handles:
            return []
        return self._find(statements.GIVEN, self._allowed, handles=rows.array(handles))

    def _find(self, among: str, condition: str = "true", **values: str) -> list[Facts]:
        answer = self._server.run(statements.facts(among, condition), self._values | values)
        return self._learn(answer)

    def _learn(self, answer: list[Any]) -> list[Facts]:
        found = list(map(Facts._make, answer))
        self._facts.update((it.handle, it) for it in found)
        return found

    def _of(self, handles: Positions) -> list[Facts]:
        return [self._facts[handle] for handle in handles.tolist()]

    def _by_keyword(self, drawers: list[Facts]) -> Positions:
        self._keyword.fetch_for(handles := _handles(drawers))
        return _best_first(drawers, self._keyword.of_drawers(handles))

    def _cosines(self, drawers: list[Facts]) -> NDArray[np.float32]:
        cosines = np.array([it.cosine for it in drawers], np.float64)  # None becomes NaN
        rescaled = similarity.rescaled(cosines, self._corpus.model)
        return np.where(np.isnan(cosines), 0, rescaled).astype(np.float32)


def _handles(drawers: Iterable[Facts]) -> Positions:
    return np.array([it.handle for it in drawers], np.intp)


def _best_first(drawers: list[Facts], scores: Floats) -> Positions:
    handles = _handles(drawers)
    return handles[np.lexsort((handles, np.array([it.id for it in drawers]), -scores))]
