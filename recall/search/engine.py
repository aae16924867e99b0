"""The one search path. `Search.run` is its recipe."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np

from recall.config import Config
from recall.embed import Embedder, Reranker, Vectors
from recall.errors import ModelUnavailableError, UsageError
from recall.records import Filters, Hit, Mode, Results
from recall.search import confidence, deep, expansion, fusion, signals
from recall.search import filters as filtering
from recall.search.evidence import Evidence
from recall.search.query import Query
from recall.store.bm25 import Floats
from recall.store.scan import Leaders, Scan
from recall.store.snapshot import Positions, Snapshot

SIGNALS = (*(signal.__name__ for signal in signals.WEIGHTS), "spelling", "synonyms")
DEPTH = 50  # of each side's ranking, to begin with
HEAD = 1.3  # how many fused drawers are scored in full, in depths
LENDERS = 10  # the best fused drawers, whose neighbouring turns join the head
FLUENT = 0.65  # the familiarity from which the vector side has its full weight
_GIBBERISH = "xqzvtk"
MISSPELT_NAME = 0.7  # of an exact name's weight


@dataclass(frozen=True)
class Request:
    query: Query
    mode: Mode
    top_k: int
    per_source: int
    filters: Filters
    deep: bool
    explain: bool
    without: frozenset[str]

    def __post_init__(self) -> None:
        if self.mode not in get_args(Mode):
            raise UsageError(
                f"The mode must be one of {', '.join(get_args(Mode))}, not {self.mode!r}."
            )
        if self.top_k < 1 or self.per_source < 0:
            raise UsageError("top_k must be 1 or more, and per_source 0 or more.")
        for name in self.without.difference(SIGNALS):
            raise UsageError(f"There is no signal {name!r}; there are {', '.join(SIGNALS)}.")


@dataclass
class Search:
    snapshot: Snapshot
    embedder_of: Callable[[str], Embedder]
    reranker: Reranker
    config: Config
    request: Request
    notes: list[str] = field(default_factory=list)

    def run(self) -> Results:
        request = self.request
        self.notes += self.snapshot.shortcomings()
        vector, trust = self._embed_query()
        query, scan = self._start_scan(vector, by_keyword=request.mode != "semantic" or not trust)

        # Look deeper only if one source or a phrase leaves the page short.
        depth = max(DEPTH, request.top_k)
        while True:
            if query.phrases:
                scan.require(query.required_terms, query.has_phrases_in, depth)
            leaders = scan.leaders(depth)
            evidence = self._gather(query, scan, leaders, trust, depth)
            if not evidence.size:
                return Results(query.text, (), True, self.notes)
            parts = self._score(evidence)
            chosen = best(evidence, parts, request.top_k, request.per_source)
            if (
                len(chosen) == request.top_k
                or max(map(len, (leaders.keyword, leaders.vector))) < depth
            ):
                break
            depth *= 4

        if request.deep and (reading := self._read_closely(evidence, parts)) is not None:
            parts["deep"] = reading
            chosen = best(evidence, parts, request.top_k, request.per_source)
        hits = self._hits(evidence, parts, chosen)
        return Results(query.text, hits, confidence.is_weak(evidence), self.notes)

    def _embed_query(self) -> tuple[Vectors | None, float]:
        """The query's vector and how far to trust it. A model that cannot tell gets no vote."""
        mode, text = self.request.mode, self.request.query.text
        if mode == "lexical" or not (self.snapshot.model and self.snapshot.embedded_count):
            return None, 0.0
        try:
            embedder = self.embedder_of(self.snapshot.model.name)
            trust = min(1.0, embedder.familiarity(text) / FLUENT) ** 2 if mode == "hybrid" else 1.0
            vector = embedder.embed_query(text) if trust else None
            if vector is not None and len(vector) != self.snapshot.dimensions:
                raise ModelUnavailableError(f"{embedder.name} gave a vector of the wrong size")
            return vector, trust
        except ModelUnavailableError as error:
            self.notes.append(f"{error}, so this search was by keyword only; try `recall sync`.")
            return None, 0.0

    def _start_scan(self, vector: Vectors | None, *, by_keyword: bool) -> tuple[Query, Scan]:
        snapshot, request = self.snapshot, self.request
        query, filters = request.query, request.filters
        if filters.wings or filters.rooms:
            filters = filtering.resolve(filters, snapshot.wings, self.notes)
        if not by_keyword:
            return replace(query, terms={}), Scan(snapshot, {}, vector, filters)
        if "synonyms" not in request.without:
            query = expansion.with_synonyms(query, self.config.synonyms)
        scan = Scan(snapshot, query.terms, vector, filters)
        if "spelling" in request.without or query.phrases or scan.is_known.all():
            return query, scan
        unknown = {
            term for term, known in zip(query.terms, scan.is_known, strict=True) if not known
        }

        if mended := expansion.corrections(snapshot, query, unknown, self._is_a_word):
            self.notes += (
                f"Nothing holds {it!r}; also searched for {mended[it]!r}." for it in mended
            )
            query = query.also(" ".join(mended.values()), expansion.CORRECTION_WEIGHT)
            scan = Scan(snapshot, query.terms, vector, filters)
        return query, scan

    def _is_a_word(self, word: str) -> bool:
        """A model that tells words from gibberish serves as a dictionary."""
        model = self.snapshot.model
        if self.request.mode == "lexical" or not model:
            return False
        try:
            familiarity = self.embedder_of(model.name).familiarity
            return familiarity(word) == 1 > familiarity(_GIBBERISH)
        except ModelUnavailableError:
            return False

    def _gather(
        self, query: Query, scan: Scan, leaders: Leaders, trust: float, depth: int
    ) -> Evidence:
        """The head: the best by RRF, the turns beside the very best, and sources that are named."""
        handles, fused = fusion.fuse([leaders.keyword, leaders.vector], [1.0, trust])
        head = handles[np.lexsort((scan.ids(handles), -fused))[: int(depth * HEAD)]]
        named, sureness = head[:0], 0.0
        if query.terms:
            named, sureness = self._named(query, scan)
            # The answer to a question need share no word with it, but a keyword hit must.
            borrowers = scan.turns_beside(head[: LENDERS * (self.request.mode == "hybrid")])
            head = np.concatenate([head, named, borrowers])
        head = np.array(sorted(set(head.tolist())), np.intp)  # np.unique would import numpy.ma
        is_named = np.zeros(len(head))
        is_named[np.searchsorted(head, named)] = sureness
        return Evidence(query, scan, leaders, scan.describe(head), trust, is_named)

    def _named(self, query: Query, scan: Scan) -> tuple[Positions, float]:
        name = " ".join(query.words)
        if len(exact := scan.named([name], DEPTH)) or "spelling" in self.request.without:
            return exact, 1.0
        near = expansion.misspelt_names(self.snapshot, name)
        return scan.named(near, DEPTH) if near else exact, MISSPELT_NAME

    def _score(self, evidence: Evidence) -> dict[str, Floats]:
        if self.request.mode == "semantic" and evidence.trust:
            return {"cosine": evidence.head.cosine}
        return {
            signal.__name__: weight * values
            for signal, weight in signals.WEIGHTS.items()
            if signal.__name__ not in self.request.without
            and (values := signal(evidence)) is not None
        }

    def _read_closely(self, evidence: Evidence, parts: dict[str, Floats]) -> Floats | None:
        per_source = self.request.per_source and max(self.request.per_source, deep.PER_SOURCE)
        read = best(evidence, parts, max(deep.READ, self.request.top_k), per_source)
        try:
            if (scores := deep.scores(self.reranker, evidence, read)) is None:
                self.notes.append("The deep model knows only English, so it stood aside.")
        except ModelUnavailableError as error:
            self.notes.append(f"{error}, so this search was not a deep one.")
            return None
        return scores

    def _hits(
        self, evidence: Evidence, parts: dict[str, Floats], chosen: list[int]
    ) -> tuple[Hit, ...]:
        table = np.array(list(parts.values()), np.float64)[:, chosen].T
        hits = evidence.scan.hits(evidence.head.handle[chosen], table.sum(axis=1).round(4).tolist())
        if self.request.explain:
            shown = (dict(zip(parts, row, strict=True)) for row in table.round(4).tolist())
            hits = [replace(hit, explain=it) for hit, it in zip(hits, shown, strict=True)]
        return tuple(hits)


def best(evidence: Evidence, parts: dict[str, Floats], count: int, per_source: int) -> list[int]:
    """Places in the head, best first, with at most `per_source` from one source."""
    scores = np.sum(list(parts.values()), axis=0)
    taken: Counter[int] = Counter()
    sources, chosen = evidence.head.source.tolist(), []
    for at in np.lexsort((evidence.head.id, -scores)).tolist():
        taken[sources[at]] += 1
        if not per_source or taken[sources[at]] <= per_source:
            chosen.append(at)
            if len(chosen) == count:
                break
    return chosen
