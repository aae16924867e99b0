"""Reciprocal rank fusion."""

from collections.abc import Sequence

import numpy as np

from recall.store.bm25 import Floats
from recall.store.protocol import Positions

# The usual 60 lets a drawer that both sides find mediocre beat one that either side is sure of.
K = 10


def fuse(rankings: Sequence[Positions], weights: Sequence[float]) -> tuple[Positions, Floats]:
    """Everything ranked, in rising order of handle, with scores: 1 is first place at weight 1."""
    handles, places = np.unique(np.concatenate(rankings), return_inverse=True)
    votes = [
        weight * (K + 1) / np.arange(K + 1, K + 1 + len(ranking))
        for ranking, weight in zip(rankings, weights, strict=True)
    ]
    return handles, np.bincount(places, np.concatenate(votes), len(handles)).astype(np.float64)
