"""What a labelled suite is made of. Labels stay in `Question`, which the index never sees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar

from recall import Recall, Turn

Value = TypeVar("Value")
Judgements = Mapping[str, int]  # the gain of each relevant source id or `turn_id`


@dataclass(frozen=True, slots=True)
class Item:
    """A document (`text`) or a conversation (`turns`) to index."""

    id: str
    text: str = ""
    title: str = ""
    turns: Sequence[Turn] | None = None
    date: datetime | None = None

    def add_to(self, memory: Recall) -> None:
        if self.turns is None:
            memory.add_document(self.id, self.text, title=self.title, date=self.date)
        else:
            memory.add_conversation(self.id, self.turns, date=self.date)


@dataclass(frozen=True, slots=True)
class Question:
    """`relevant` has the judgements for each level at which the question is scored."""

    id: str
    text: str
    relevant: Mapping[str, Judgements]
    type: str = "all"
    now: datetime | None = None
    unanswerable: bool = False
    private: bool = False  # its text must not be shown


@dataclass(frozen=True)
class Haystack:
    """Questions that share one index."""

    items: Sequence[Item]
    questions: Sequence[Question]


@dataclass(frozen=True)
class Protocol:
    """One way of scoring a data set. The level "turn" ranks turns; any other, whole sources."""

    name: str
    description: str
    levels: Sequence[str]
    haystacks: Sequence[Haystack] = field(repr=False)


def evenly_spaced(values: Sequence[Value], limit: int | None) -> list[Value]:
    """A fixed sample. The first few would not do, since files are often sorted by type."""
    count = min(limit or len(values), len(values))
    return [values[step * len(values) // count] for step in range(count)]


def turn_id(source: str, turn: int | None) -> str:
    return f"{source}#{turn}"
