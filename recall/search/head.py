"""The head of a search: choosing the few drawers that are scored in full, and the best of them."""

import itertools
from collections import Counter
from collections.abc import Iterator

import numpy as np

from recall.search import expansion
from recall.search.evidence import Evidence
from recall.search.query import Query
from recall.search.request import Request
from recall.store.bm25 import Floats
from recall.store.protocol import Leaders, Positions, Scan

DEPTH = 50  # of each side's ranking, to begin with
FUSED = 1.3  # how many fused drawers are taken, in depths
LENDERS = 10  # the best fused drawers, whose neighbouring turns join them
MISSPELT_NAME = 0.7  # of an exact name's weight


def depths(top_k: int) -> Iterator[int]:
    """The first usually does. One source or a phrase can leave the page short."""
    return (max(DEPTH, top_k) * 4**step for step in itertools.count())


def gather(
    request: Request,
    query: Query,
    scan: Scan,
    leaders: Leaders,
    fused: tuple[Positions, Floats],
    trust: float,
    depth: int,
) -> Evidence:
    """The best by RRF, the turns beside the very best, and the sources that the query names."""
    handles, votes = fused
    head = handles[np.lexsort((scan.ids(handles), -votes))[: int(depth * FUSED)]]
    named, sureness = head[:0], 0.0
    if query.terms:
        named, sureness = _named(query, scan, misspelt="spelling" not in request.without)
        # The answer to a question need share no word with it, but a keyword hit must.
        lenders = head[: LENDERS if request.mode == "hybrid" else 0]
        head = np.concatenate([head, named, scan.turns_beside(lenders)])
    head = np.array(sorted(set(head.tolist())), np.intp)  # np.unique would import numpy.ma
    is_named = np.zeros(len(head))
    is_named[np.searchsorted(head, named)] = sureness
    preferred = scan.in_wing(request.prefer, head) if request.prefer else None
    return Evidence(query, scan, leaders, scan.describe(head), trust, is_named, preferred)


def best(evidence: Evidence, parts: dict[str, Floats], count: int, per_source: int) -> list[int]:
    """Places in the head, best first, with at most `per_source` from one source.

    A drawer that several homes have pushed to a replica counts once.
    """
    scores = np.sum(list(parts.values()), axis=0)
    taken: Counter[int] = Counter()
    sources, ids, chosen = evidence.head.source.tolist(), evidence.head.id.tolist(), []
    unseen = set(ids)
    for at in np.lexsort((evidence.head.id, -scores)).tolist():
        if ids[at] not in unseen:
            continue
        unseen.remove(ids[at])
        taken[sources[at]] += 1
        if not per_source or taken[sources[at]] <= per_source:
            chosen.append(at)
            if len(chosen) == count:
                break
    return chosen


def _named(query: Query, scan: Scan, *, misspelt: bool) -> tuple[Positions, float]:
    name = " ".join(query.words)
    if len(exact := scan.named([name], DEPTH)) or not misspelt:
        return exact, 1.0
    near = expansion.misspelt_names(scan, name)
    return scan.named(near, DEPTH) if near else exact, MISSPELT_NAME
