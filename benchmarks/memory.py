"""Ten thousand records against ten: `python -m benchmarks.memory`."""

import itertools
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks import corpora
from benchmarks.measuring import RECALL, Row, main, medians_ms
from recall import Recall
from recall.records import Fact, Note, Record
from recall.store import record_files

FEW, MANY = 10, 10_000
WRITERS, WRITES = 8, 100


def scale() -> Iterator[Row]:
    with corpora.temporary_home() as few, corpora.temporary_home() as many:
        for memory in (few, many):
            memory.ingest(corpora.vault("vault-eips"))
        drawers = (it for source in few.sources() for it in source.document.drawers)
        lines = (line for it in drawers for line in it.text.split("\n") if 60 < len(line) < 200)
        sentences = list(dict.fromkeys(lines))
        _fill(few, sentences[:FEW], FEW)
        _fill(many, sentences, MANY)
        fresh, questions = itertools.count(), corpora.vault_questions("vault-eips")

        def from_the_shell(memory: Recall, text: str) -> None:
            command = [
                *map(str, RECALL),
                "remember",
                f"--home={memory.home}",
                f"{text} {next(fresh)}",
            ]
            subprocess.run(command, check=True, capture_output=True)

        operations: dict[str, tuple[Callable[[Recall, str], object], int]] = {
            "Search": (lambda memory, text: memory.search(text), 30),
            "Remember": (lambda memory, text: memory.remember(f"{text} {next(fresh)}"), 10),
            "Remember from the shell": (from_the_shell, 3),
            "Add a fact": (lambda memory, text: memory.facts.add(text, "is", f"{next(fresh)}"), 10),
        }
        for name, (operation, count) in operations.items():
            with_few, with_many = medians_ms(
                [partial(operation, it) for it in (few, many)], questions[:count]
            )
            detail = f"{with_many:.3g} ms against {with_few:.3g} ms"
            yield Row(f"{name}: with {MANY:,} records", with_many / with_few, detail, at_most=2)


def writers() -> Iterator[Row]:
    script = (
        "import sys, recall\n"
        "memory = recall.Recall(sys.argv[1])\n"
        f"for n in range({WRITES}): print(memory.remember(f'{{sys.argv[2]}} says {{n}}').id)"
    )
    with corpora.temporary_home() as memory:
        commands = (
            [sys.executable, "-c", script, str(memory.home), str(n)] for n in range(WRITERS)
        )
        started = [subprocess.Popen(it, stdout=subprocess.PIPE, text=True) for it in commands]
        told = {id for process in started for id in process.communicate()[0].split()}
        journalled = {it.edits[0].record for it in memory.log(limit=MANY)}
        kept = sum(memory.show(id).hit.id in journalled for id in told)
    total = WRITERS * WRITES
    yield Row(f"Kept of {WRITERS} processes' notes", kept / total, f"{kept} of {total}", at_least=1)


def _fill(memory: Recall, sentences: list[str], count: int) -> None:
    """As a person's files would arrive by git: one fact to three notes."""
    for number, text in zip(range(count), itertools.cycle(sentences)):
        id = f"{number + 1:016x}"
        record: Record = Note(id=id, text=f"{text} ({number})")
        if number % 4 == 0:
            record = Fact(id=id, subject=f"Host {number}", predicate="runs", object=text[:30])
        file = memory.home / "memory" / record_files.path_of(record)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(record_files.render(record), "utf-8")
    memory.sync()


if __name__ == "__main__":
    main({"scale": scale, "writers": writers})
