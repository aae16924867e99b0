"""Hybrid search over a person's notes, code and agent conversations."""

from typing import TYPE_CHECKING, Any

from recall.errors import NotFoundError, RecallError, UsageError
from recall.types import Hit, Results, Turn

if TYPE_CHECKING:
    from recall.api import Recall

__all__ = ["Hit", "NotFoundError", "Recall", "RecallError", "Results", "Turn", "UsageError"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """`Recall` brings numpy and SQLite with it, which `recall --help` can do without."""
    if name != "Recall":
        raise AttributeError(f"module 'recall' has no attribute {name!r}")
    from recall.api import Recall

    return Recall
