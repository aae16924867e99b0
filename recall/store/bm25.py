"""BM25, as arithmetic on arrays."""

import numpy as np
from numpy.typing import NDArray

K1 = 1.2
B = 0.75

Floats = NDArray[np.floating]


def idf(holding: NDArray[np.intp], total: int) -> Floats:
    """Always positive, so that a term counts even in a corpus of two drawers."""
    return np.log1p((total - holding + 0.5) / (holding + 0.5))


def length_penalty(lengths: Floats, average: float) -> Floats:
    return K1 * (1 - B + B * lengths / max(average, 1e-9))


def saturation(counts: Floats, penalty: Floats) -> Floats:
    """What a term that occurs `counts` times adds, for each unit of its IDF."""
    return counts * (K1 + 1) / (counts + penalty)
