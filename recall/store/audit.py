"""Checking an index against the text that it holds."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from recall.store import catalog, postings, segments, sources, vectors
from recall.store.index import Index
from recall.store.snapshot import Snapshot

_MASK = (1 << 32) - 1


def problems(index: Index) -> list[str]:
    """Call it in a read transaction. Damage that stops the check raises `DamagedError`."""
    if broken := index.integrity_problems():
        return broken
    with index.decoding():
        faults = Counter(_drawer_faults(index))
        faults.update(_vector_faults(index))
    return [f"{fault}: {count}" for fault, count in faults.items() if count]


def _drawer_faults(index: Index) -> Iterator[str]:
    snapshot = Snapshot.current(index, None)
    checksums = _posting_checksums(index, snapshot)
    unclaimed = snapshot.live.copy()
    for header in catalog.headers(index):
        source = catalog.load_source(index, header.key)
        stored = index.run(
            "SELECT row, id, slot, digest FROM drawers LEFT JOIN slots USING (slot)"
            " WHERE source = (SELECT id FROM sources WHERE key = ?) ORDER BY row",
            header.key,
        )
        if source is None or len(stored) != header.drawers:
            yield "sources that lack some of their drawers"
            continue
        expected = sources.analyze(source)
        for (row, drawer_id, slot, digest), its_id, terms, its_digest in zip(
            stored, sources.drawer_ids(source), expected.terms, expected.digests, strict=True
        ):
            at = np.searchsorted(snapshot.row, row)
            if at == snapshot.size or snapshot.row[at] != row or not snapshot.live[at]:
                yield "drawers that no search can reach"
                continue
            unclaimed[at] = False
            if not drawer_id == its_id == snapshot.id[at]:
                yield "drawers whose text is not what was stored"
            counts = Counter(terms).items()
            if checksums[at] != sum((hash(term) & _MASK) * min(n, 255) for term, n in counts):
                yield "drawers whose postings differ from their text"
            if digest != its_digest or slot != snapshot.slot[at]:
                yield "drawers tied to another text's vector"
    yield from ["drawers with postings but no text"] * int(unclaimed.sum())


def _posting_checksums(index: Index, snapshot: Snapshot) -> NDArray[np.float64]:
    """For each drawer, its terms' hashes times their counts, summed. Exact in a float's 53 bits."""
    checksums = np.zeros(snapshot.size)
    for segment in segments.listing(index):
        lists = dict(segments.lists_of(index, segment))
        entries, sizes = postings.decode(list(lists.values()))
        hashes = np.repeat([float(hash(term) & _MASK) for term in lists], sizes)
        start = snapshot.offsets[segment.id]
        checksums[start : start + segment.size] = np.bincount(
            entries["position"], hashes * entries["count"], segment.size
        )
    return checksums


def _vector_faults(index: Index) -> dict[str, int]:
    made = index.value("SELECT count(digest) FROM slots WHERE slot NOT IN backlog")
    sound = sum(len(digests) for digests, _ in vectors.sound_vectors(index))
    return {"vectors that are missing or damaged": made - sound}
