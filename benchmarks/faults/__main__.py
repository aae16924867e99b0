"""python -m benchmarks.faults [--short] [--seed N] [SCENARIO...]   (POSIX only)"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from random import Random

from benchmarks.faults import scenarios
from benchmarks.faults.ledger import FaultError, Ledger
from recall import cli

# How many times in the short run and in the full one.
SCENARIOS: dict[Callable[[Path, Random, int], None], tuple[int, int]] = {
    scenarios.kills: (48, 500),
    scenarios.full_disk: (8, 40),
    scenarios.read_only: (4, 8),
    scenarios.crowd: (1, 5),
    scenarios.damaged_index: (10, 50),
    scenarios.damaged_archive: (5, 25),
}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--short", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    named = {it.__name__: it for it in SCENARIOS}
    if unknown := set(options.names) - named.keys():
        parser.error(f"there is no {min(unknown)!r}; there are {', '.join(named)}")
    _warm_up()
    failed = False
    print("| Scenario | Times | Seconds | Faults |\n| --- | --- | --- | --- |")
    for name in options.names or named:
        times, fault = SCENARIOS[named[name]][not options.short], None
        start = time.perf_counter()
        with tempfile.TemporaryDirectory() as folder:
            Path(folder).chmod(0o755)
            try:
                named[name](Path(folder).resolve(), Random(options.seed), times)
            except FaultError as error:
                fault, failed = error, True
        print(f"| {name} | {times} | {time.perf_counter() - start:.0f} | {fault or 'none'} |")
    sys.exit(failed)


def _warm_up() -> None:
    """Imports what the commands need, so that a kill falls in their work."""
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(StringIO()):
        ledger = Ledger(Path(folder), Path(folder, "home"), Random())
        for make in (ledger.ingest, ledger.remember, ledger.forget):
            cli.run(["--home", str(ledger.home), *make().command])
        for command in [["backup", f"{folder}/backup.zip"]] * 2 + [*scenarios.READS]:
            cli.run(["--home", str(ledger.home), *command])


if __name__ == "__main__":
    main()
