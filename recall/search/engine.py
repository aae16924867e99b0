"""The one search path. `Search.run` is its recipe."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from recall.config import Config
from recall.embed import Embedder, Reranker, Vectors
from recall.errors import ModelUnavailableError
from recall.search import confidence, deep, expansion, fusion, head, signals
from recall.search import filters as filtering
from recall.search.evidence import Evidence
from recall.search.query import Query
from recall.search.request import Request
from recall.store.bm25 import Floats
from recall.store.protocol import Scan, View
from recall.types import Hit, Results

FLUENT = 0.65  # the familiarity from which the vector side has its full weight
_GIBBERISH = "xqzvtk"


@dataclass
class Search:
    view: View
    embedder_of: Callable[[str], Embedder]
    reranker: Reranker
    config: Config
    request: Request
    notes: list[str] = field(default_factory=list)

    def run(self) -> Results:
        request = self.request
        self.notes += self.view.shortcomings(request.confinement)
        vector, trust = self._embed_query()
        query, scan = self._scan(vector, trust)  # BM25 and cosines, within the filters

        for depth in head.depths(request.top_k):
            if query.phrases:
                scan.require(query.required_terms, query.has_phrases_in, depth)
            leaders = scan.leaders(depth)
            fused = fusion.fuse([leaders.keyword, leaders.vector], weights=[1.0, trust])
            evidence = head.gather(request, query, scan, leaders, fused, trust, depth)
            if not evidence.size:
                return Results(query.text, (), True, self.notes)
            scores = self._score(evidence)
            chosen = head.best(evidence, scores, request.top_k, request.per_source)
            if len(chosen) == request.top_k or leaders.are_fewer_than(depth):
                break

        if request.deep and (reading := self._read_closely(evidence, scores)) is not None:
            scores["deep"] = reading
            chosen = head.best(evidence, scores, request.top_k, request.per_source)
        hits = self._hits(evidence, scores, chosen)
        return Results(query.text, hits, confidence.is_weak(evidence), self.notes)

    def _embed_query(self) -> tuple[Vectors | None, float]:
        """The query's vector and how far to trust it. A model that cannot tell gets no vote."""
        mode, text = self.request.mode, self.request.query.text
        if mode == "lexical" or not (self.view.model and self.view.embedded_count):
            return None, 0.0
        try:
            embedder = self.embedder_of(self.view.model.name)
            trust = min(1.0, embedder.familiarity(text) / FLUENT) ** 2 if mode == "hybrid" else 1.0
            vector = embedder.embed_query(text) if trust else None
            if vector is not None and len(vector) != self.view.dimensions:
                raise ModelUnavailableError(f"{embedder.name} gave a vector of the wrong size")
            return vector, trust
        except ModelUnavailableError as error:
            self.notes.append(f"{error}, so this search was by keyword only; try `recall sync`.")
            return None, 0.0

    def _scan(self, vector: Vectors | None, trust: float) -> tuple[Query, Scan]:
        """With the query as it was scanned for: widened by synonyms and near spellings."""
        view, request = self.view, self.request
        query, filters = request.query, request.filters
        if filters.wings or filters.rooms or request.confinement:
            filters = filtering.resolve(filters, view.wings, request.confinement, self.notes)
        if request.mode == "semantic" and trust:
            return replace(query, terms={}), view.scan({}, vector, filters)
        if "synonyms" not in request.without:
            query = expansion.with_synonyms(query, self.config.synonyms)
        scan = view.scan(query.terms, vector, filters)
        if "spelling" in request.without:
            return query, scan
        if not (mended := expansion.corrections(scan, query, self._is_a_word)):
            return query, scan
        if not request.confinement:  # or else it would tell of other wings' words
            self.notes += (
                f"Nothing holds {it!r}, so a near spelling was tried too." for it in mended
            )
        query = query.also(" ".join(mended.values()), expansion.CORRECTION_WEIGHT)
        return query, view.scan(query.terms, vector, filters)

    def _is_a_word(self, word: str) -> bool:
        """A model that tells words from gibberish serves as a dictionary."""
        model = self.view.model
        if self.request.mode == "lexical" or not model:
            return False
        try:
            familiarity = self.embedder_of(model.name).familiarity
            return familiarity(word) == 1 and familiarity(_GIBBERISH) < 1
        except ModelUnavailableError:
            return False

    def _score(self, evidence: Evidence) -> dict[str, Floats]:
        if self.request.mode == "semantic" and evidence.trust:
            return {"cosine": evidence.head.cosine}
        return signals.weighted(evidence, self.request.without)

    def _read_closely(self, evidence: Evidence, scores: dict[str, Floats]) -> Floats | None:
        per_source = self.request.per_source and max(self.request.per_source, deep.PER_SOURCE)
        read = head.best(evidence, scores, max(deep.READ, self.request.top_k), per_source)
        try:
            if (reading := deep.scores(self.reranker, evidence, read)) is None:
                self.notes.append("The deep model knows only English, so it stood aside.")
        except ModelUnavailableError as error:
            self.notes.append(f"{error}, so this search was not a deep one.")
            return None
        return reading

    def _hits(
        self, evidence: Evidence, scores: dict[str, Floats], chosen: list[int]
    ) -> tuple[Hit, ...]:
        table = np.array(list(scores.values()), np.float64)[:, chosen].T
        hits = evidence.scan.hits(evidence.head.handle[chosen], table.sum(axis=1).round(4).tolist())
        if self.request.explain:
            shown = (dict(zip(scores, row, strict=True)) for row in table.round(4).tolist())
            hits = [replace(hit, explain=it) for hit, it in zip(hits, shown, strict=True)]
        return tuple(hits)
