"""The one search path."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from recall.embed import Embedder, Vectors, require_same_model
from recall.errors import ModelUnavailableError
from recall.records import Filters, Hit, Mode, Results
from recall.search import filters as filtering
from recall.search.query import Query
from recall.store.scan import Scan
from recall.store.snapshot import Snapshot

DEPTH = 50
RRF_K = 10


@dataclass(frozen=True)
class Request:
    query: Query
    mode: Mode
    top_k: int
    per_source: int
    filters: Filters
    explain: bool


def search(snapshot: Snapshot, embedder: Embedder, request: Request, notes: list[str]) -> Results:
    query, filters = request.query, request.filters
    notes = notes + snapshot.shortcomings()
    if filters.wings or filters.rooms:
        filters = filtering.resolve(filters, snapshot.wings, notes)
    vector = None if request.mode == "lexical" else _query_vector(snapshot, embedder, query, notes)
    by_keyword = request.mode != "semantic" or vector is None
    scan = Scan(snapshot, query.terms if by_keyword else {}, vector, filters)
    depth = max(DEPTH, request.top_k)
    while True:
        if query.phrases:
            scan.require(query.required_terms, query.has_phrases_in, depth)
        found = scan.candidates(depth)
        scores = np.zeros(len(found.id))
        for side in (found.keyword, found.vector):
            scores += (side != 0) / (RRF_K + 1 + np.lexsort((found.id, -side)).argsort())
        taken: Counter[int] = Counter()
        chosen = []
        for at in np.lexsort((found.id, -scores)):
            taken[found.source[at]] += 1
            if not request.per_source or taken[found.source[at]] <= request.per_source:
                chosen.append(at)
        if len(chosen) >= request.top_k or not found.more:
            break
        depth *= 4
    chosen = chosen[: request.top_k]
    hits = tuple(
        Hit(*fields, score=float(scores[at]))  # type: ignore[misc]
        for at, fields in zip(chosen, scan.hit_fields(found.handle[chosen]), strict=True)
    )
    return Results(query.text, hits, not hits, notes)


def _query_vector(
    snapshot: Snapshot, embedder: Embedder, query: Query, notes: list[str]
) -> Vectors | None:
    if not snapshot.embedded_count:
        return None
    try:
        require_same_model(snapshot.model, embedder)
        return embedder.embed_query(query.text)
    except ModelUnavailableError as error:
        notes.append(f"{error}, so this search was by keyword only. `recall sync` fetches models.")
        return None
