"""python -m benchmarks.fuzz TARGET [libFuzzer's options, such as -max_total_time=60]

It needs atheris. An input that fails is saved under reports/fuzz; make an ordinary test of it.
"""

import sys
from pathlib import Path

import atheris  # type: ignore[import-untyped, import-not-found, unused-ignore]

with atheris.instrument_imports(include=["recall"]):
    from benchmarks.fuzz.targets import TARGETS

_LIMITS = ("-max_len=2048", "-len_control=0", "-timeout=5")

if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
    sys.exit(f"{__doc__}\nThe targets are {', '.join(TARGETS)}.")
target, seeds = TARGETS[sys.argv[1]]
corpus = Path("reports/fuzz", sys.argv[1])
corpus.mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(seeds):
    (corpus / f"seed-{number}").write_bytes(seed)
options = [*_LIMITS, f"-artifact_prefix={corpus}-", *sys.argv[2:]]
atheris.Setup([sys.argv[0], str(corpus), *options], target)
atheris.Fuzz()
