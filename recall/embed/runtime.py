"""Running BERT-style graphs on onnxruntime: one text a call, one call a core."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from recall.errors import ModelUnavailableError

_GPUS = ("CUDAExecutionProvider", "ROCMExecutionProvider")

Item = TypeVar("Item")
Result = TypeVar("Result")


def library() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
    import onnxruntime

    return onnxruntime


def load_session(
    graph: Path, *, optimise: bool = True, gpu: bool = False, save_as: Path | None = None
) -> Any:
    """`save_as` gets the graph as it is optimised, in a form that suits any processor."""
    onnxruntime = library()
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    if save_as:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath = str(save_as)
    options.log_severity_level = 3
    gpus = [it for it in onnxruntime.get_available_providers() if gpu and it in _GPUS]
    try:
        return onnxruntime.InferenceSession(str(graph), options, [*gpus, "CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors have no common base
        raise damaged(graph) from error


def run(session: Any, ids: Sequence[int], types: Sequence[int] | None = None) -> NDArray[Any]:
    """The graph's first output for one text."""
    row = np.array([ids], np.int64)
    feed = {
        "input_ids": row,
        "attention_mask": np.ones_like(row),
        "token_type_ids": np.zeros_like(row) if types is None else np.array([types], np.int64),
    }
    output = session.run(None, {it.name: feed[it.name] for it in session.get_inputs()})[0]
    return np.asarray(output[0], np.float32)


def on_all_cores(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """onnxruntime releases the GIL, so threads that share a session use every core."""
    if len(items) == 1:
        return [work(items[0])]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPoolExecutor(cores) as pool:
        return list(pool.map(work, items))


def damaged(file: Path) -> ModelUnavailableError:
    return ModelUnavailableError(f"The model file {file.resolve()} is damaged; delete it")
