"""Ranking metrics for one query, and confidence intervals for their means."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from recall.eval.tasks import Judgements

CUTOFFS = (1, 3, 5, 10, 25, 30, 50, 100)
RESAMPLES = 1000


def measure(ranking: Sequence[str], relevant: Judgements, depth: int) -> dict[str, float]:
    """As trec_eval defines them. `hit`: any relevant one is in the top k; `all`: every one is."""
    gains = [relevant.get(name, 0) for name in ranking]
    ideal = sorted(relevant.values(), reverse=True)
    figures: dict[str, float] = {}
    for k in sorted({*(k for k in CUTOFFS if k < depth), depth}):
        ranks = [rank for rank, gain in enumerate(gains[:k], 1) if gain]
        figures |= {
            f"hit@{k}": float(bool(ranks)),
            f"recall@{k}": len(ranks) / len(relevant),
            f"all@{k}": float(len(ranks) == len(relevant)),
            f"mrr@{k}": 1 / ranks[0] if ranks else 0.0,
            f"ndcg@{k}": _dcg(gains[:k]) / _dcg(ideal[:k]),
        }
    return figures


def longmemeval_ndcg(ranking: Sequence[str], relevant: Judgements) -> dict[str, float]:
    """LongMemEval's own `ndcg_any`, in which the first two ranks weigh the same."""

    def dcg(gains: Iterable[bool]) -> float:
        return sum(gain / math.log2(max(rank, 2)) for rank, gain in enumerate(gains, 1))

    return {
        f"ndcg_any@{k}": dcg(it in relevant for it in ranking[:k])
        / dcg([True] * min(k, len(relevant)))
        for k in (5, 10)
    }


def intervals(figures: NDArray[np.float64]) -> NDArray[np.float64]:
    """95% bootstrap intervals for the mean of each column. Seeded, so that two runs agree."""
    random, count = np.random.default_rng(0), len(figures)
    means = [figures[random.integers(count, size=count)].mean(axis=0) for _ in range(RESAMPLES)]
    return np.percentile(means, [2.5, 97.5], axis=0).T


def _dcg(gains: Iterable[int]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1))
