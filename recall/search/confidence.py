"""Whether anything matched well, or the hits are merely the nearest.

The constants come from a logistic fit of each data set's own questions against the others';
docs/benchmarks.md has both error rates.
"""

import math

import numpy as np

from recall.search.evidence import Evidence

ENOUGH_COVERAGE = 0.36  # of the query's importance, in one drawer
COSINE_WEIGHT = 1.9
MOST_DOUBT = 0.5  # a low cosine cannot outweigh nearly all the words
USUAL_COVERAGE = 0.2  # assumed by a search without the keyword side


def is_weak(evidence: Evidence) -> bool:
    if evidence.named.any() or evidence.query.phrases:
        return False
    importance = evidence.scan.importance
    covered = (
        importance @ evidence.head.holds[:, 0] / importance.sum()
        if evidence.query.terms
        else USUAL_COVERAGE
    )
    lead = (evidence.head.cosine - chance_cosine(evidence.scan.size)) * evidence.head.embedded
    support = covered + np.maximum(COSINE_WEIGHT * evidence.trust * lead, -MOST_DOUBT)
    return bool(support.max() < ENOUGH_COVERAGE)


def chance_cosine(drawers: int) -> float:
    """The more drawers, the nearer the nearest is to any query at all."""
    return 0.06 + 0.036 * math.log(min(drawers, 10_000) + 2)
