"""The baseline: hybrid search as it is usually built, and fairly tuned.

FTS5 without stop words, a float32 `vec0` table with `mmap_size`, RRF with k=60, and the float32
model in padded batches of 32. It is handed `recall`'s own drawers, so it pays nothing for reading.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import apsw
import numpy as np
import sqlite_vec
from huggingface_hub import hf_hub_download
from tokenizers import Padding, Tokenizer, Truncation

from recall.embed import Vectors, providers, runtime
from recall.search.query import STOP_WORDS

REPOSITORY, FLOAT32_GRAPH = providers.DEFAULT.removeprefix("onnx:"), "onnx/model.onnx"
BATCH, DEPTH, RRF_K = 32, 50, 60


def embed(texts: Sequence[str]) -> Vectors:
    graph, vocabulary = (
        Path(hf_hub_download(REPOSITORY, name)) for name in (FLOAT32_GRAPH, "tokenizer.json")
    )
    session, tokenizer = runtime.load_session(graph), Tokenizer.from_file(str(vocabulary)).compile()
    batches = []
    for start in range(0, len(texts), BATCH):
        batch = list(texts[start : start + BATCH])
        encoded = tokenizer.encode_batch(batch, truncation=Truncation(256), padding=Padding())
        ids, mask = (
            np.array([it.ids for it in encoded]),
            np.array([it.attention_mask for it in encoded]),
        )
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
        batches.append((session.run(None, feed)[0] * mask[..., None]).sum(axis=1))
    vectors = np.concatenate(batches)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


class UsualRecipe:
    def __init__(self, path: Path, texts: Sequence[str], vectors: Vectors) -> None:
        self.db = db = apsw.Connection(str(path))
        db.enable_load_extension(True)
        db.load_extension(sqlite_vec.loadable_path())
        db.execute(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA mmap_size=2147483648;"
            "CREATE VIRTUAL TABLE words USING fts5(text, tokenize='porter unicode61');"
            f"CREATE VIRTUAL TABLE meanings USING vec0(vector float[{vectors.shape[1]}])"
        ).fetchall()
        with db:
            db.executemany("INSERT INTO words(rowid, text) VALUES (?, ?)", enumerate(texts))
            db.executemany(
                "INSERT INTO meanings(rowid, vector) VALUES (?, ?)", enumerate(map(bytes, vectors))
            )
            db.execute("INSERT INTO words(words) VALUES ('optimize')")
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def search(self, query: str, vector: Vectors) -> list[str]:
        words = [word for word in re.findall(r"\w+", query.lower()) if word not in STOP_WORDS]
        sides = [
            (
                "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?",
                " OR ".join(f'"{it}"' for it in words),
            ),
            ("SELECT rowid FROM meanings WHERE vector MATCH ? AND k = ?", bytes(vector)),
        ]
        scores: Counter[int] = Counter()
        for sql, wanted in sides:
            for rank, (row,) in enumerate(self.db.execute(sql, (wanted, DEPTH)), 1):
                scores.update({row: 1 / (RRF_K + rank)})
        load = "SELECT text FROM words WHERE rowid = ?"
        return [self.db.execute(load, (row,)).get for row, _ in scores.most_common(10)]
