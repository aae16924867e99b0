"""Sources by date, for browsing without a query. A conversation counts for each day it went on."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from recall.store import catalog
from recall.store.protocol import Positions
from recall.store.snapshot import Snapshot
from recall.types import Filters, Hit

_UNIX_DAY = date(1970, 1, 1).toordinal()


@dataclass(frozen=True)
class Timeline:
    months: dict[str, int]  # "2024-05" to a count of sources, whatever dates the filters name
    sources: int  # that pass all the filters
    newest: list[Hit]  # a drawer for each; those without a date come last


def timeline(snapshot: Snapshot, filters: Filters, count: int) -> Timeline:
    openings = _openings(snapshot, np.flatnonzero(snapshot.allowed(filters)))
    newest = openings[np.lexsort((-openings, -snapshot.day[openings]))][:count]
    at_any_time = snapshot.allowed(replace(filters, since=None, until=None))
    months = _months(snapshot, np.flatnonzero(at_any_time & (snapshot.day > 0)))
    return Timeline(months, len(openings), catalog.hits(snapshot.index, snapshot.row[newest]))


def _openings(snapshot: Snapshot, drawers: Positions) -> Positions:
    """For each source, the first drawer of its last day, past any front matter or tool's output."""
    ordered = drawers[np.lexsort((snapshot.aside[drawers], -snapshot.day[drawers]))]
    return ordered[np.unique(snapshot.source[ordered], return_index=True)[1]]


def _months(snapshot: Snapshot, drawers: Positions) -> dict[str, int]:
    month = (snapshot.day[drawers] - _UNIX_DAY).astype("datetime64[D]").astype("datetime64[M]")
    pairs = set(zip(month.astype(str).tolist(), snapshot.source[drawers].tolist(), strict=True))
    return dict(Counter(sorted(name for name, _ in pairs)))
