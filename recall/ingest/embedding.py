"""Giving drawers their vectors, after their text is committed."""

from collections.abc import Sequence

from recall.embed import Embedder, require_same_model
from recall.reports import Progress
from recall.store import quantize, vectors
from recall.store.index import Index
from recall.text import context

BATCH = 128  # about half a second of work: all that an interruption can cost


def embed(index: Index, embedder: Embedder, slots: Sequence[int], progress: Progress) -> int:
    """Fills those of the slots that still wait, and returns how many that was."""
    with index.read():
        require_same_model(index.get("model"), embedder)
    made = 0
    for start in range(0, len(slots), BATCH):
        waiting = vectors.waiting_inputs(index, slots[start : start + BATCH])
        if inputs := [context.model_input(*drawer) for drawer in waiting]:
            digests = [vectors.digest_of(text) for text in inputs]
            made += vectors.put(
                index, embedder.name, digests, quantize.to_int8(embedder.embed(inputs))
            )
        progress("Embedding", min(start + BATCH, len(slots)), len(slots))
    return made
