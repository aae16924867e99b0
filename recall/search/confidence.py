"""Whether anything matched well, or the hits are merely the nearest."""

from recall.search.evidence import Evidence

# Either side can vouch for a match alone, and two half-sure sides can together. Chosen so that
# few answerable questions are called weak; docs/benchmarks.md has both error rates.
UNRELATED_COSINE, SURE_COSINE = 0.25, 0.55
SURE_COVERAGE = 0.7


def is_weak(it: Evidence) -> bool:
    if it.named.any() or it.query.phrases:
        return False
    importance = it.scan.importance
    covered = importance @ it.head.holds[:, 0] / (importance.sum() or 1)
    close = (it.head.cosine - UNRELATED_COSINE).clip(0) / (SURE_COSINE - UNRELATED_COSINE)
    return bool((covered / SURE_COVERAGE + close * it.trust).max() < 1)
