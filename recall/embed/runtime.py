"""Running BERT-style graphs on onnxruntime: one text a call, one call a core."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from tokenizers import CompiledTokenizer, Tokenizer

from recall.errors import ModelUnavailableError

Item = TypeVar("Item")
Result = TypeVar("Result")


def load_session(graph: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(str(graph), options, ["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors have no common base
        raise _damaged(graph) from error


def load_tokenizer(file: Path) -> CompiledTokenizer:
    try:
        return Tokenizer.from_file(str(file)).compile()
    except Exception as error:
        raise _damaged(file) from error


def on_all_cores(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """onnxruntime releases the GIL, so threads that share a session use every core."""
    if len(items) == 1:
        return [work(items[0])]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPoolExecutor(cores) as pool:
        return list(pool.map(work, items))


def _damaged(file: Path) -> ModelUnavailableError:
    return ModelUnavailableError(f"The model file {file.resolve()} is damaged; delete it")
