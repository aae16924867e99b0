"""`recall` with its ranking cut off after RRF: a yardstick for what the rest of it costs."""

from pathlib import Path

import numpy as np

from recall import Hit
from recall.embed import Embedder
from recall.search import fusion, head
from recall.search.query import weighted_terms
from recall.store.databases import Databases
from recall.store.scan import IndexScan
from recall.store.snapshot import Snapshot
from recall.types import TOP_K, Filters


class FusionAlone:
    def __init__(self, home: Path, embedder: Embedder) -> None:
        self._embedder, self._index = embedder, Databases(home).index
        self._snapshot: Snapshot | None = None

    def __call__(self, query: str) -> list[Hit]:
        with self._index.read():
            self._snapshot = Snapshot.current(self._index, self._snapshot)
            scan = IndexScan(
                self._snapshot, weighted_terms(query), self._embedder.embed_query(query), Filters()
            )
            leaders = scan.leaders(head.DEPTH)
            handles, fused = fusion.fuse([leaders.keyword, leaders.vector], [1, 1])
            return scan.hits(handles[np.argsort(-fused)[:TOP_K]])
