"""Giving drawers their vectors, after their text is committed."""

from collections.abc import Iterator, Sequence

from recall.embed import Embedder, calibration, providers
from recall.store import quantize, vectors
from recall.store.index import Index
from recall.store.vectors import Model
from recall.text import context

BATCH = 128  # about half a second of work: all that an interruption can cost


def embed(index: Index, embedder: Embedder, slots: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Fills those of the slots that still wait. Yields, by batch, how many were seen and filled."""
    model = None
    for start in range(0, len(slots), BATCH):
        batch, made = slots[start : start + BATCH], 0
        if inputs := [
            context.model_input(*drawer) for drawer in vectors.waiting_inputs(index, batch)
        ]:
            model = model or vectors.model_of(index) or _described(embedder)
            digests = [vectors.digest_of(text) for text in inputs]
            made = vectors.put(
                index,
                model._replace(name=embedder.name),
                digests,
                quantize.to_int8(embedder.embed(inputs)),
            )
        yield start + len(batch), made


def _described(embedder: Embedder) -> Model:
    """The default model's cosines are the scale to which the others' are brought."""
    is_default = embedder.name == providers.DEFAULT
    return Model(embedder.name, 0.0 if is_default else calibration.unrelated_cosine(embedder))
