"""The vector side of one query: a scan of the signs, then a closer look at a shortlist."""

import numpy as np
from numpy.typing import NDArray

from recall.store import quantize, vectors
from recall.store.bm25 import Floats
from recall.store.protocol import Mask, Positions
from recall.store.snapshot import Snapshot

# Enough to keep 0.98 of an exact scan's top ten at 100,000 drawers (see docs/benchmarks.md).
SHORTLIST = 400


def rescaled(cosines: Floats, model: vectors.Model | None) -> Floats:
    """So that 0 means unrelated, whatever the model."""
    unrelated = min(model.unrelated_cosine, 0.99) if model else 0.0
    return (cosines - unrelated) / (1 - unrelated)


class VectorScores:
    def __init__(self, snapshot: Snapshot, query: NDArray[np.float32]) -> None:
        self.snapshot = snapshot
        self._query = quantize.to_int8(query)
        self._cosines = np.zeros(snapshot.signs.shape[1], np.float32)
        self._scored = np.zeros(len(self._cosines), np.bool_)

    def leaders(self, allowed: Mask, depth: int) -> Positions:
        """The nearest of the allowed drawers. If those are few, the shortlist is all of them."""
        snapshot, size = self.snapshot, max(SHORTLIST, 2 * depth)
        slots = snapshot.slots_in_use if allowed is snapshot.live else snapshot.slots_of(allowed)
        if np.count_nonzero(slots) > size:
            query_signs = quantize.to_signs(self._query[None])[:, 0]
            distances = quantize.hamming(snapshot.signs[:-1], query_signs)
            distances += ~slots * np.uint16(1 << 15)
            slots = distances <= np.partition(distances, size)[size]
        found = np.flatnonzero(slots.take(snapshot.slot) & allowed)
        return snapshot.best_first(found, self.of(found))[:depth]

    def of(self, positions: Positions) -> NDArray[np.float32]:
        """Rescaled cosines with the query; 0 for having no vector yet."""
        slots = self.snapshot.slot[positions]
        missing = slots[self.snapshot.embedded[positions] & ~self._scored[slots]]
        if len(missing):
            cosines = np.array(vectors.cosines(self.snapshot.index, missing, self._query))
            self._cosines[missing] = rescaled(cosines, self.snapshot.model)
            self._scored[missing] = True
        return self._cosines[slots]
