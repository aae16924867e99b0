"""Graphs that are built or optimised once, and then kept."""

import shutil
import tempfile
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import platformdirs

from recall.embed.runtime import library, load_session
from recall.errors import ModelUnavailableError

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


def optimised_session(graph: Path) -> Any:
    """Optimising the default model takes a fifth of a search from the shell, and changes no bit."""
    stat, folder = graph.stat(), platformdirs.user_cache_path("recall", False) / "optimised"
    kept = folder / f"{stat.st_size}-{stat.st_mtime_ns}-{library().__version__}.onnx"
    with suppress(ModelUnavailableError):
        return load_session(kept, optimise=False)
    with suppress(OSError, ModelUnavailableError):  # the cache may be read-only or full
        folder.mkdir(parents=True, exist_ok=True)
        for earlier in folder.glob("*.onnx"):
            earlier.unlink()
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            made = load_session(graph, save_as=Path(scratch, _GRAPH))
            Path(scratch, _GRAPH).replace(kept)
            return made
    return load_session(graph)
