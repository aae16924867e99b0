"""Every operation on a small and a large index: `python -m benchmarks.operations`."""

import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import corpora
from benchmarks.measuring import Row, main, medians_ms
from recall import Recall

QUESTION = "how do I link to a block in another page"


def operations() -> Iterator[Row]:
    with (
        corpora.temporary_home() as small,
        corpora.temporary_home() as large,
        tempfile.TemporaryDirectory() as folder,
    ):
        small.ingest(corpora.vault("vault-logseq-docs"))
        corpora.fill_large(large)
        for name, operation in _repeatable().items():
            on_small, on_large = (medians_ms([operation], [it] * 3, 1)[0] for it in (small, large))
            yield Row(f"{name}, ms", on_large, f"{on_small:.3g} ms on the small index")
        for name, operation in _slow(Path(folder)).items():
            on_small, on_large = (_seconds(operation, it) for it in (small, large))
            yield Row(f"{name}, s", on_large, f"{on_small:.2g} s on the small index")


def _repeatable() -> dict[str, Callable[[Recall], object]]:
    fresh, long_query = itertools.count(), " ".join(corpora.questions()[:40])

    def after_a_write(memory: Recall) -> None:
        memory.add_document("note", f"Edit number {next(fresh)}")
        memory.search(QUESTION)

    return {
        "Search": lambda it: it.search(QUESTION),
        "Search in a wing, first time": lambda it: it.search(
            QUESTION, wing="vault-logseq-docs", room=["pages", str(next(fresh))]
        ),
        "Search by path, first time": lambda it: it.search(
            QUESTION, path=["pages/*.md", str(next(fresh))]
        ),
        "Search by date": lambda it: it.search(QUESTION, since="2021"),
        "Search for 350 words": lambda it: it.search(long_query),
        'Search for "of the"': lambda it: it.search('"of the"'),
        'Search for "the of and", which nothing holds': lambda it: it.search('"the of and"'),
        "Search in Korean": lambda it: it.search("압축 파일을 현재 디렉터리에 풀기"),
        "Search, deep": lambda it: it.search(QUESTION, deep=True),
        "Add a document, then search": after_a_write,
        "Search, then show the source": lambda it: it.show(it.search(QUESTION)[0].id, source=True),
        "Status": Recall.status,
        "Sync, nothing changed": Recall.sync,
    }


def _slow(folder: Path) -> dict[str, Callable[[Recall], object]]:
    return {
        "Verify": Recall.verify,
        "Backup": lambda it: it.backup(folder / "backup.zip"),
        "Forget a drawer": lambda it: it.forget(it.search(QUESTION)[0].id),
        "Rebuild": Recall.rebuild,
    }


def _seconds(operation: Callable[[Recall], object], memory: Recall) -> float:
    start = time.perf_counter()
    operation(memory)
    return time.perf_counter() - start


if __name__ == "__main__":
    main({"operations": operations})
