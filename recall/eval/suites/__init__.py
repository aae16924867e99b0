"""The public data sets, in their official file shapes. The first protocol gives the headline."""

from collections.abc import Callable
from pathlib import Path

from recall.eval.suites import beir, locomo, longmemeval
from recall.eval.tasks import Protocol

SUITES: dict[str, Callable[[Path], list[Protocol]]] = {
    "beir": beir.load,
    "locomo": locomo.load,
    "longmemeval": longmemeval.load,
}
