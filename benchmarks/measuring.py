"""Timing, and the table of results."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

Input = TypeVar("Input")


@dataclass(frozen=True)
class Row:
    what: str
    figure: float
    detail: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool:
        return (self.at_least or 0) <= self.figure <= (self.at_most or self.figure)

    def __str__(self) -> str:
        bounds = {"at least": self.at_least, "at most": self.at_most}
        target = "".join(f"{words} {bound:g}" for words, bound in bounds.items() if bound)
        verdict = "" if self.met else " (missed)"
        return f"| {self.what} | {self.figure:.3g} | {target}{verdict} | {self.detail} |"


def medians_ms(
    contenders: Sequence[Callable[[Input], object]], inputs: Sequence[Input], rounds: int = 3
) -> list[float]:
    """Each contender's median time for an input. They take turns, so that noise hits all alike."""
    times: list[list[float]] = [[] for _ in contenders]
    for _ in range(rounds):
        for contender, its_times in zip(contenders, times, strict=True):
            contender(inputs[-1])  # warms it
            for value in inputs:
                start = time.perf_counter()
                contender(value)
                its_times.append(time.perf_counter() - start)
    return [statistics.median(its_times) * 1000 for its_times in times]


def command_cost(*arguments: object) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of one `recall` command, start-up included."""
    # A child starts with its parent's peak, so a small process stands between this one and it.
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "it = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(it.ru_utime + it.ru_stime, it.ru_maxrss)"
    )
    command = [sys.executable, "-c", script, sys.executable, "-m", "recall", *map(str, arguments)]
    seconds, peak = map(float, subprocess.check_output(command).split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def main(benchmarks: Mapping[str, Callable[[], Iterator[Row]]]) -> None:
    """Runs those named on the command line, or all. Exits 1 if a target is missed."""
    names: Iterable[str] = sys.argv[1:] or benchmarks
    if unknown := set(names) - benchmarks.keys():
        sys.exit(f"No benchmark {min(unknown)!r}; there are {', '.join(benchmarks)}.")
    print(
        f"{os.cpu_count()} cores\n\n| What | Measured | Target | From |\n| --- | --- | --- | --- |"
    )
    rows = []
    for name in names:
        for row in benchmarks[name]():
            print(row, flush=True)
            rows.append(row)
    sys.exit(not all(row.met for row in rows))
