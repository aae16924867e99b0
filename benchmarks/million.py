"""One million drawers against 100,000: `python -m benchmarks.million`.

The text is real, but each vault is there many times under other titles. The vectors are real ones
with noise added, since making a million would take an hour.
"""

import itertools
import json
import re
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks import corpora
from benchmarks.measuring import RECALL, Row, cost, main, medians_ms
from recall import Recall
from recall.embed import Vectors

SIZES = (100_000, 1_000_000)
_VAULTS = ("vault-logseq-docs", "vault-rust-rfcs", "vault-eips")
_NOISE = 0.02  # in each of 384 dimensions: a copy lies at a cosine of about 0.93


class Perturbed(corpora.KnownQueries):
    def __init__(self, real: Vectors) -> None:
        super().__init__(corpora.default_model(), corpora.questions()[:90])
        self._real, self._random = real, np.random.default_rng(0)
        self.embed = self._embed

    def _embed(self, texts: Sequence[str]) -> Vectors:
        chosen = self._real[
            [zlib.crc32(it.partition("\n")[2].encode()) % len(self._real) for it in texts]
        ]
        noisy = chosen + self._random.standard_normal(chosen.shape, np.float32) * np.float32(_NOISE)
        return np.asarray(noisy / np.linalg.norm(noisy, axis=1, keepdims=True))


def scale() -> Iterator[Row]:
    with corpora.temporary_home() as memory, tempfile.TemporaryDirectory() as folder:
        scratch, per_copy = Path(folder), memory.ingest(*map(corpora.vault, _VAULTS)).drawers
        np.save(
            scratch / "real.npy",
            corpora.default_model().embed(list(corpora.model_inputs(memory).values())),
        )
        homes, peak = [], 0.0
        for size in SIZES:
            _copy_vaults(scratch / f"vault-{size}", round(size / per_copy))
            arguments = [scratch / f"home-{size}", scratch / f"vault-{size}", scratch / "real.npy"]
            peak = cost(
                [sys.executable, "-m", "benchmarks.million", "--ingest", *arguments]
            ).megabytes
            homes.append(_opened(arguments[0], arguments[2]))
        drawers = " and ".join(f"{home.status().drawers:,}" for home in reversed(homes))

        small, large = medians_ms([home.search for home in homes], corpora.questions()[:90])
        yield Row(
            f"Warm search at {drawers} drawers, ratio",
            large / small,
            f"{large:.1f} ms against {small:.1f} ms",
            at_most=10,
        )

        edits = itertools.count()

        def update(size: int) -> None:
            note = scratch / f"vault-{size}" / "0" / "0.md"
            note.write_text(f"Edit number {next(edits)} of a note.\n", "utf-8")
            homes[SIZES.index(size)].ingest(note)

        small, large = medians_ms(
            [lambda _: update(SIZES[0]), lambda _: update(SIZES[1])], range(10)
        )
        yield Row(
            "One-note update, ratio",
            large / small,
            f"{large:.1f} ms against {small:.1f} ms",
            at_most=2,
        )
        search = cost([*RECALL, "search", "how is the base fee burned", "--home", homes[1].home])
        yield Row(
            "Peak memory of a search from the shell, MB",
            search.megabytes,
            f"{search.wall:.2f} s",
            at_most=1000,
        )
        yield Row("Peak memory of the ingest, MB", peak, "", at_most=1500)


def _opened(home: Path, real: Path) -> Recall:
    return Recall(home, embedder=Perturbed(np.load(real)))


def _copy_vaults(target: Path, copies: int) -> None:
    files = [file for name in _VAULTS for file in sorted(corpora.vault(name).rglob("*.md"))]
    texts = [re.sub(r"(?s)\A---.*?\n---", "", file.read_text("utf-8")) for file in files]
    for copy in range(copies):
        (target / str(copy)).mkdir(parents=True)
        for number, (file, text) in enumerate(zip(files, texts, strict=True)):
            retitled = f"---\ntitle: {json.dumps(f'{file.stem} {copy}')}\n---\n{text}"
            (target / str(copy) / f"{number}.md").write_text(retitled, "utf-8")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--ingest"]:  # in a process of its own, for its peak memory
        _opened(Path(sys.argv[2]), Path(sys.argv[4])).ingest(sys.argv[3])
    else:
        main({"scale": scale})
