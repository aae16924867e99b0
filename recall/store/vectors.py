"""Vectors, keyed by the text that the model was given.

Each distinct input owns a slot, which all drawers with that input share. A new slot waits in
`backlog` for its vector. A slot that a drawer let go waits in `released` until the ingest ends,
so that a moved note finds its vectors again; if none came for it, it is freed for reuse.

A sign block holds `BLOCK` slots as little-endian uint64 of shape (words + 1, BLOCK). The last row
is 1 where the slot has a vector.
"""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recall.errors import ModelUnavailableError
from recall.store import quantize
from recall.store.database import numbers, strings
from recall.store.index import Index

BLOCK = 1024


class Model(NamedTuple):
    name: str
    unrelated_cosine: float  # what it gives two texts that have nothing in common


def model_of(index: Index) -> Model | None:
    """That of the index's vectors, once it has had any."""
    with index.read():
        name = index.get("model")
        return Model(name, index.get("unrelated_cosine")) if name else None


def digest_of(model_input: str) -> bytes:
    return blake2b(model_input.encode(), digest_size=12).digest()


def claim(index: Index, digest: bytes) -> int:
    """The slot for an input."""
    slot = index.value("SELECT slot FROM slots WHERE digest = ?", digest)
    if slot is None:
        slot = index.value(
            "INSERT OR REPLACE INTO slots"
            " VALUES ((SELECT slot FROM slots WHERE digest IS NULL LIMIT 1), ?) RETURNING slot",
            digest,
        )
        index.run("INSERT INTO backlog VALUES (?)", slot)
    return int(slot)


def release(index: Index, slots: Sequence[int]) -> None:
    index.run("INSERT OR IGNORE INTO released SELECT value FROM carray(?)", numbers(slots))


def free_unused(index: Index) -> None:
    with index.read():
        if not index.run("SELECT 1 FROM released LIMIT 1"):
            return
    with index.change() as generation:
        unused = index.column(
            "SELECT slot FROM released"
            " WHERE NOT EXISTS (SELECT 1 FROM drawers WHERE drawers.slot = released.slot)"
        )
        index.run("UPDATE slots SET digest = NULL WHERE slot IN carray(?)", numbers(unused))
        index.run("DELETE FROM backlog WHERE slot IN carray(?)", numbers(unused))
        erased = index.column(
            "DELETE FROM vectors WHERE slot IN carray(?) RETURNING slot", numbers(unused)
        )
        index.run("DELETE FROM released")
        if erased:
            _write_signs(index, generation, np.array(erased), np.zeros((1, len(erased)), np.uint64))


def backlog(index: Index, origins: Iterable[str] | None = None) -> list[int]:
    """The slots that wait for a vector: all, or those of the sources with these origins."""
    with index.read():
        if origins is None:
            return index.column("SELECT slot FROM backlog")
        return index.column(
            "SELECT DISTINCT slot FROM sources JOIN drawers ON source = sources.id"
            " JOIN backlog USING (slot) WHERE origin IN carray(?) ORDER BY slot",
            strings(origins),
        )


def waiting_inputs(index: Index, slots: Sequence[int]) -> list[tuple[str, str, str | None, str]]:
    """Title, heading, speaker and text of one drawer for each of the slots that still waits."""
    with index.read():
        return index.run(
            "SELECT title, heading, speaker, text FROM backlog"
            " JOIN drawers ON row = (SELECT row FROM drawers WHERE slot = backlog.slot LIMIT 1)"
            " JOIN sources ON sources.id = source WHERE backlog.slot IN carray(?)",
            numbers(slots),
        )


def put(index: Index, model: Model, digests: Sequence[bytes], vectors: NDArray[np.int8]) -> int:
    """Stores those of the vectors that are still wanted, and returns how many that was."""
    with index.change() as generation:
        stored = index.get("model"), index.get("dimensions")
        if stored[0] and stored != (model.name, vectors.shape[1]):
            raise ModelUnavailableError(
                f"{model.name} gave {vectors.shape[1]} dimensions, but the index holds"
                f" {stored[1]} from {stored[0]}"
            )
        index.set("model", model.name)
        index.set("unrelated_cosine", model.unrelated_cosine)
        index.set("dimensions", vectors.shape[1])
        take = (
            "DELETE FROM backlog WHERE slot = (SELECT slot FROM slots WHERE digest = ?)"
            " RETURNING slot"
        )
        slots = np.array([index.value(take, digest) or 0 for digest in digests])
        slots, vectors = slots[slots > 0], vectors[slots > 0]
        index.run_each(
            "INSERT INTO vectors VALUES (?, ?)",
            zip(slots.tolist(), map(bytes, vectors), strict=True),
        )
        present = np.ones(len(slots), np.uint64)
        _write_signs(index, generation, slots, np.vstack([quantize.to_signs(vectors), present]))
        return len(slots)


def cosines(index: Index, slots: NDArray[np.intp], query: NDArray[np.int8]) -> list[float]:
    """The cosine of the query with each slot's vector, in the order given."""
    found = index.column(
        "SELECT 1 - vec_distance_cosine(vec_int8(data), vec_int8(?))"
        " FROM carray(?) CROSS JOIN vectors ON slot = value",
        query.tobytes(),
        numbers(slots),
    )
    if len(found) != len(slots) or None in found:
        raise index.damaged("vectors are missing")
    return found


def sign_block(index: Index, block: int) -> NDArray[np.uint64]:
    shape = (quantize.sign_words(index.get("dimensions")) + 1, BLOCK)
    data = index.value("SELECT data FROM sign_blocks WHERE block = ?", block)
    return np.zeros(shape, "<u8") if data is None else np.frombuffer(data, "<u8").reshape(shape)


def sound_vectors(index: Index) -> Iterator[tuple[list[bytes], NDArray[np.int8]]]:
    """A block at a time, the vectors whose two stored forms agree, with their inputs' digests."""
    dimensions = index.get("dimensions")
    for block in index.column("SELECT block FROM sign_blocks"):
        rows = index.run(
            "SELECT slot % ?1, digest, data FROM vectors JOIN slots USING (slot)"
            " WHERE slot BETWEEN ?1 * ?2 AND ?1 * ?2 + ?1 - 1 AND length(data) = ?3",
            BLOCK,
            block,
            dimensions,
        )
        with index.decoding():
            vectors = np.frombuffer(b"".join(row[2] for row in rows), np.int8).reshape(
                -1, dimensions
            )
            stored = sign_block(index, block)[:, [row[0] for row in rows]]
        sound = (stored[:-1] == quantize.to_signs(vectors)).all(axis=0) & (stored[-1] == 1)
        if sound.any():
            yield [row[1] for row, keep in zip(rows, sound, strict=True) if keep], vectors[sound]


def _write_signs(
    index: Index, generation: int, slots: NDArray[np.int64], signs: NDArray[np.uint64]
) -> None:
    for block in np.unique(slots // BLOCK).tolist():
        inside = slots // BLOCK == block
        with index.decoding():
            data = sign_block(index, block).copy()
        data[:, slots[inside] % BLOCK] = signs[:, inside]
        index.run(
            "INSERT OR REPLACE INTO sign_blocks VALUES (?, ?, ?)", block, generation, data.tobytes()
        )
