"""Timing, and the table of results."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

Input = TypeVar("Input")

RECALL = [Path(sys.executable).with_name("recall")]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


@dataclass(frozen=True)
class Row:
    what: str
    figure: float
    detail: str
    at_least: float | None = None
    at_most: float | None = None

    @classmethod
    def speedup(
        cls, what: str, peer: str, ours: float, theirs: float, unit: str, target: float | None
    ) -> "Row":
        detail = f"{ours:.3g} {unit} against {theirs:.4g} {unit}"
        return cls(f"{what}: times as fast as {peer}", theirs / ours, detail, at_least=target)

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


def cost(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> Cost:
    """Of one command, start-up included."""
    # A child starts with its parent's peak, so a small process stands between this one and it.
    script = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdin=subprocess.DEVNULL, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""
    output = subprocess.check_output([sys.executable, "-c", script, *command], env=environment)
    wall, cpu, peak = map(float, output.split())
    return Cost(wall, cpu, peak / (1e6 if sys.platform == "darwin" else 1e3))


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
