"""`--deep`: a second model reads the best drawers beside the query."""

import numpy as np

from recall.embed import Reranker
from recall.search.evidence import Evidence
from recall.store.bm25 import Floats
from recall.text.context import model_input

WEIGHT = 0.9
READ, PER_SOURCE = 30, 3  # how many drawers, and at least how many of one source
# Below this familiarity the model would only add noise, unless the query is English but for jargon.
FLUENT, FLUENT_BUT_FOR_JARGON = 0.7, 0.4
_ENGLISH = frozenset(
    (
        "the",
        "of",
        "and",
        "is",
        "are",
        "with",
        "to",
        "for",
        "by",
        "from",
        "that",
        "what",
        "how",
        "which",
        "does",
        "not",
    )
)


def scores(reranker: Reranker, evidence: Evidence, read: list[int]) -> Floats | None:
    """Higher for the places in `read` that answer the query; the rest get the lowest of those."""
    enough = FLUENT if _ENGLISH.isdisjoint(evidence.query.words) else FLUENT_BUT_FOR_JARGON
    if reranker.familiarity(evidence.query.text) < enough:
        return None
    hits = evidence.scan.hits(evidence.head.handle[read])
    passages = [model_input(hit.title, hit.heading, hit.speaker, hit.text) for hit in hits]
    logits = np.array(reranker.score(evidence.query.text, passages))
    values = np.zeros(evidence.size)
    values[read] = logits - logits.min()
    return WEIGHT * values
