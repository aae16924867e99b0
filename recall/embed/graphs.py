"""Graphs built from published weights, kept so that each is built once."""

import shutil
import tempfile
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from recall.embed.runtime import load_session

FILES = ("config.json", "model.safetensors")
_GRAPH = "model.onnx"


def session(model: Path, kept: Path, *, int8: bool = True, classifier: bool = False) -> Any:
    """A session for the weights in the folder `model`, whose graph lies under `kept`."""
    weights = (model / "model.safetensors").stat()
    identity = repr((str(model), weights.st_size, weights.st_mtime_ns, int8, classifier))
    folder = kept / f"graph-{sha256(identity.encode()).hexdigest()[:16]}"
    if not (folder / _GRAPH).exists():
        from recall.embed.bert import write_graph

        shutil.rmtree(folder, ignore_errors=True)  # the weights of a graph that was deleted
        kept.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept) as scratch:
            (draft := Path(scratch, "graph")).mkdir()
            write_graph(model, draft / _GRAPH, int8=int8, classifier=classifier)
            with suppress(OSError):  # another process was quicker
                draft.rename(folder)
    # It is fused already, and the one fusion left (SkipLayerNormalization) makes it slower.
    return load_session(folder / _GRAPH, optimise=False, gpu=not int8)
