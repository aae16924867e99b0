"""The head of a search, with its scores on scales that mean the same for any query and corpus."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recall.search.query import Query
from recall.store.bm25 import Floats
from recall.store.protocol import Candidates, Leaders, Mask, Scan

# The cosine at this rank stands for "unrelated".
_FLOOR_RANK = 50
# A lead over that floor is measured against the best lead, but a tiny best is not blown up.
_USUAL_LEAD = 0.2


@dataclass(frozen=True)
class Evidence:
    query: Query
    scan: Scan
    leaders: Leaders
    head: Candidates
    trust: float  # in the vector side, from 0 to 1
    named: Floats  # how surely the query is the name of the source that a drawer opens
    preferred: Mask | None  # it is in the wing that the caller works in

    @property
    def size(self) -> int:
        return len(self.head.id)

    @cached_property
    def findable(self) -> float:
        """The importance of all the terms that any drawer holds."""
        return float(self.scan.importance @ self.scan.is_known) or 1.0

    @cached_property
    def keyword_trust(self) -> float:
        """The keyword side cannot tell much if the index lacks most of the query's words."""
        return math.sqrt(self.findable / (float(self.scan.importance.sum()) or 1.0))

    @cached_property
    def keyword_unit(self) -> float:
        """Grows more slowly than the query does, since a long match is stronger evidence."""
        return 4 * math.sqrt(self.findable) / self.keyword_trust

    @cached_property
    def closeness(self) -> Floats | None:
        """The cosine's lead over the floor. A drawer without a vector is judged by its keywords."""
        cosines, head = self.leaders.cosines, self.head
        if not len(cosines):
            return None
        floor = cosines[:_FLOOR_RANK][-1]
        leads = head.cosine - floor
        if not head.embedded.all():
            guess = head.keyword / max(head.keyword.max(), 1e-9) * (cosines[0] - floor)
            leads = np.where(head.embedded, leads, guess)
        return np.asarray(leads * (2 * self.trust / (cosines[0] - floor + _USUAL_LEAD)))

    @cached_property
    def is_turn(self) -> Mask:
        return np.asarray(self.head.speaker != 0)

    def best_in_source(self, values: Floats) -> Floats:
        """For each drawer, the highest value among the head's drawers of its source."""
        order = np.lexsort((-values, self.head.source))
        return values[order[np.searchsorted(self.head.source[order], self.head.source)]]
