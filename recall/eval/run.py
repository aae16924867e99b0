"""A run in progress: every question is put to each variant of the shipped search."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from recall import Hit, Recall, Results
from recall.api import SIGNALS
from recall.eval.tasks import Question
from recall.types import TOP_K

Ranking = list[str]


@dataclass(frozen=True)
class Settings:
    top_k: int = TOP_K
    limit: int | None = None
    deep: bool = False
    ablate: bool = False
    model: str | None = None  # for temporary homes; by default each chooses, as any home does

    def variants(self) -> dict[str, dict[str, Any]]:
        """Options for `Recall.search`, by name. The first is the one that is judged."""
        variants: dict[str, dict[str, Any]] = {"deep": {"deep": True}} if self.deep else {}
        variants |= {mode: {"mode": mode} for mode in ("hybrid", "lexical", "semantic")}
        if self.ablate:
            variants |= {f"without {signal}": {"without": [signal]} for signal in SIGNALS}
        return variants


@dataclass(frozen=True, slots=True)
class Answer:
    question: Question
    ranking: Ranking
    seconds: float
    weak: bool


@dataclass
class View:
    """One protocol at one level, with each variant's answers."""

    protocol: str
    level: str
    description: str
    answers: dict[str, list[Answer]] = field(default_factory=dict)
    packed: list[dict[str, float]] = field(default_factory=list)  # `packing.shares`

    @property
    def name(self) -> str:
        return f"{self.protocol}/{self.level}"


class Run:
    def __init__(self, suite: str, settings: Settings) -> None:
        self.suite, self.settings = suite, settings
        self.views: list[View] = []
        self.failures: list[str] = []
        self.explanation: list[str] = []
        self.models: set[str] = set()
        self._data = sha256()

    def view(self, protocol: str, level: str, description: str) -> View:
        self.views.append(View(protocol, level, description))
        return self.views[-1]

    def covers(self, data: object) -> None:
        """Adds to the fingerprint that ties a baseline to its data."""
        self._data.update(ascii(data).encode())

    @property
    def fingerprint(self) -> str:
        return self._data.hexdigest()[:16]

    def fail(self, reason: str) -> None:
        if reason not in self.failures:
            self.failures.append(reason)

    def check_ready(self, memory: Recall) -> None:
        """Figures from half an index would pass for the whole one's. This also warms the search."""
        status = memory.status()
        self.models.add(status.model or "none")
        if not status.drawers:
            self.fail("Nothing is indexed.")
        elif status.embedded < status.drawers:
            self.fail("Vectors are missing, so this is not the shipped search.")
        for note in memory.search("warm up", deep=self.settings.deep).notes:
            self.fail(note)

    def ask(
        self,
        memory: Recall,
        view: View,
        question: Question,
        name_hits: Callable[[Sequence[Hit]], Ranking],
        options: Mapping[str, Any],
    ) -> Results:
        """Records each variant's answer, and returns the judged variant's."""
        options = {"top_k": self.settings.top_k, "now": question.now, **options}
        found = []
        for variant, own_options in self.settings.variants().items():
            start = time.perf_counter()
            found.append(memory.search(question.text, **options, **own_options))
            seconds = time.perf_counter() - start
            answer = Answer(question, name_hits(found[-1]), seconds, found[-1].weak)
            view.answers.setdefault(variant, []).append(answer)
        return found[0]
