"""A small home, the files that feed it, and an account of what it has acknowledged.

Every text holds a word of its own, such as `mark17`, by which it is looked for.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random

from benchmarks.faults.processes import Outcome, Process
from recall import Recall

_NOTES = 12
_WORDS = "oak elm ash yew fir pine lime pear plum reed moss fern".split()  # noqa: SIM905


class FaultError(Exception):
    """The home did not keep a promise."""


def expect(holds: object, otherwise: object) -> None:
    if not holds:
        raise FaultError(str(otherwise))


@dataclass(frozen=True)
class Job:
    """A command, and what changes in the account once it has succeeded."""

    command: list[str]
    adds: frozenset[str] = frozenset()
    erases: frozenset[str] = frozenset()


class Ledger:
    def __init__(self, folder: Path, home: Path, random: Random) -> None:
        self.home, self.random, self.files = home, random, folder / "files"
        self.kept: set[str] = set()  # acknowledged
        self.erased: set[str] = set()  # forgotten, and acknowledged as that
        self._replaced: set[str] = set()  # gone from the notes
        self._added: list[str] = []
        self._numbers = count()
        self.files.mkdir(parents=True)
        home.mkdir()
        (home / "config.toml").write_text('model = "ngrams"')

    def ingest(self) -> Job:
        """After edits and new turns. Some transcripts go, so the archive has the only copy."""
        for log in sorted(self.files.glob("*.jsonl")):
            if self.random.random() < 0.3:
                log.unlink()
        for number in range(_NOTES):
            note = self.files / f"{number}.md"
            if not note.exists() or self.random.random() < 0.3:
                self._replaced |= marks_in(note.read_text() if note.exists() else "")
                note.write_text(f"# Note {number}\n\n{self.text()}\n\n## More\n\n{self.text()}\n")
        for log in (*sorted(self.files.glob("*.jsonl")), self.files / f"{self._mark()}.jsonl"):
            with log.open("a") as stream:
                stream.writelines(self._turn(log) for _ in range(3))
        self.kept -= self._replaced
        written = marks_in(" ".join(file.read_text() for file in self.files.iterdir()))
        return Job(["ingest", str(self.files)], adds=frozenset(written - self.erased))

    def rebuild(self) -> Job:
        return Job(["rebuild"])

    def remember(self) -> Job:
        text = self.text()
        return Job(["remember", text, "--json"], adds=frozenset(marks_in(text)))

    def forget(self) -> Job:
        """An added document, or a drawer of a conversation."""
        self.add_document()
        with Recall(self.home) as memory:
            hits = memory.search(self.random.choice(_WORDS), kind="conversation")
            if hits and self.random.random() < 0.5:
                target, text = hits[0].id, hits[0].text
            else:
                target = text = self._added.pop()
        self.kept -= marks_in(text)
        return Job(["forget", target.upper(), "--yes"], erases=frozenset(marks_in(text)))

    def add_document(self) -> None:
        mark = self._mark()
        with Recall(self.home) as memory:
            memory.add_document(mark.upper(), f"{mark} was added through the API.")
        self._added.append(mark)
        self.kept.add(mark)

    def text(self) -> str:
        return " ".join([self._mark(), *self.random.choices(_WORDS, k=30)])

    def start(self, *command: str, setup: Callable[[], object] = tuple) -> Process:
        return Process(["--home", str(self.home), *command], setup=setup)

    def run(self, *command: str, setup: Callable[[], object] = tuple) -> Outcome:
        return self.start(*command, setup=setup).finish()

    def acknowledge(self, job: Job) -> None:
        self.kept |= job.adds
        self.erased |= job.erases

    def complete(self, job: Job) -> Outcome:
        """The next run finishes the job."""
        outcome = self.run(*job.command)
        expect(not outcome.status, f"{job.command[0]}: {outcome}")
        self.acknowledge(job)
        self.check(finished=True)
        stored = b"".join(it.read_bytes() for it in self.home.rglob("*") if it.is_file())
        traces = job.erases & marks_in(stored.decode("latin-1").replace("mark", " mark"))
        expect(not traces, f"still in the home's bytes: {traces}")
        return outcome

    def check(self, *, finished: bool = False) -> None:
        """All that was acknowledged is there, and `verify` passes or names the remedy."""
        with Recall(self.home) as memory:
            report = memory.verify()
            said = " ".join([*report.problems, *report.notes])
            expect(report.ok or (not finished and "recall rebuild" in said), f"verify: {said}")
            drawers = (drawer for it in memory.sources() for drawer in it.document.drawers)
            held = marks_in(" ".join(drawer.text for drawer in drawers))
            expect(self.kept <= held, f"lost: {sorted(self.kept - held)}")
            unwanted = held & (self.erased | (self._replaced if finished else set()))
            expect(not unwanted, f"still there: {sorted(unwanted)}")
            for mark in self.random.sample(sorted(self.kept), min(3, len(self.kept))):
                hits = memory.search(f'"{mark}"')
                expect(hits and mark in marks_in(hits[0].text), f"not found: {mark}")

    def _mark(self) -> str:
        return f"mark{next(self._numbers)}"

    def _turn(self, log: Path) -> str:
        message = {"role": "user", "content": self.text()}
        record = {"type": "user", "uuid": self._mark().upper(), "sessionId": log.stem.upper()}
        return json.dumps({**record, "message": message}) + "\n"


def marks_in(text: str) -> set[str]:
    return set(re.findall(r"\bmark\d+", text))
