"""The small script that people write around LanceDB. It runs in LanceDB's own environment.

ingest DB VAULT MODEL_FOLDER    chunks, embeds with float32 MiniLM, and indexes
serve DB DATA_FOLDER            indexes given vectors with HNSW, then times searches on request
"""

import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import lancedb
import numpy as np
import pyarrow

CHUNK, BATCH, DEPTH = 800, 32, 50


def ingest(database: str, vault: str, model: str) -> None:
    import onnxruntime
    from tokenizers import Padding, Tokenizer, Truncation

    texts = [
        it for file in sorted(Path(vault).rglob("*.md")) for it in _chunks(file.read_text("utf-8"))
    ]
    tokenizer = Tokenizer.from_file(f"{model}/tokenizer.json").compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more would spin, and CPU time is what is compared
    session, batches = onnxruntime.InferenceSession(f"{model}/onnx/model.onnx", options), []
    for start in range(0, len(texts), BATCH):
        encoded = tokenizer.encode_batch(
            texts[start : start + BATCH], truncation=Truncation(256), padding=Padding()
        )
        ids, mask = (
            np.array([it.ids for it in encoded]),
            np.array([it.attention_mask for it in encoded]),
        )
        states = session.run(
            None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
        )[0]
        batches.append((states * mask[..., None]).sum(axis=1))
    vectors = np.concatenate(batches)
    _table(database, texts, vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def serve(database: str, data: str) -> None:
    """Prints its recall of the exact top 10, then a median in ms for each line of input."""
    from lancedb.rerankers import RRFReranker

    texts, queries = json.loads(Path(data, "texts.json").read_bytes())
    vectors, query_vectors = np.load(Path(data, "vectors.npy")), np.load(Path(data, "queries.npy"))
    table = _table(database, texts, vectors)
    table.create_index(index_type="IVF_HNSW_SQ")
    shared = 0
    for vector in query_vectors:
        cosines = vectors @ vector
        found = table.search(vector).select(["id"]).limit(DEPTH).to_arrow()["id"].to_pylist()[:10]
        shared += int((cosines[found] >= np.partition(cosines, -10)[-10] - 1e-6).sum())
    print(shared / len(queries) / 10, flush=True)
    for _ in sys.stdin:
        times = []
        for query, vector in zip(queries, query_vectors, strict=True):
            start = time.perf_counter()
            search = table.search(query_type="hybrid").vector(vector).text(query.replace('"', ""))
            search.select(["id", "text"]).rerank(RRFReranker()).limit(DEPTH).to_list()
            times.append(time.perf_counter() - start)
        print(statistics.median(times) * 1000, flush=True)


def _chunks(text: str) -> list[str]:
    chunks = [""]
    for line in text.splitlines(keepends=True):
        if len(chunks[-1]) + len(line) > CHUNK:
            chunks.append("")
        chunks[-1] += line
    return [chunk for chunk in chunks if chunk.strip()]


def _table(database: str, texts: list[str], vectors: Any) -> Any:
    column = pyarrow.FixedSizeListArray.from_arrays(vectors.astype("f4").ravel(), vectors.shape[1])
    rows = pyarrow.table({"id": range(len(texts)), "text": texts, "vector": column})
    table = lancedb.connect(database).create_table("chunks", rows)
    table.create_fts_index("text")
    return table


if __name__ == "__main__":
    if sys.argv[1] == "ingest":
        ingest(*sys.argv[2:])
    else:
        serve(*sys.argv[2:])
