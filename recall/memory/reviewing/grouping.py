"""Corrections that say the same, and those that say the opposite."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from recall.embed import Vectors
from recall.memory.reviewing.corrections import Correction
from recall.memory.reviewing.outcome import Evidence
from recall.memory.reviewing.stance import are_opposed, are_variants
from recall.records import Lesson
from recall.store.exchanges import Reply

# Of the way from the cosine of unrelated texts to 1. benchmarks/reviewing.py counts both ways of
# being wrong: candidates that mix lessons, and candidates that repeat one.
SAME_SUBJECT = 0.6


class Remark(NamedTuple):
    reply: Reply
    correction: Correction

    @property
    def when(self) -> tuple[str, int]:
        return self.reply.date or "", self.reply.row

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.reply.drawer, self.reply.text, self.reply.date)


@dataclass
class Group:
    """A lesson, or what may become one, with the remarks for and against it in order of time."""

    text: str
    wing: str
    lesson: Lesson | None = None
    remarks: list[Remark] = field(default_factory=list)
    opposed: list[Remark] = field(default_factory=list)

    def covers(self, wing: str) -> bool:
        return wing == self.wing or bool(self.lesson and self.lesson.scope == "everywhere")

    @property
    def is_worth_keeping(self) -> bool:
        """Said as a rule, or said twice, and not taken back. What was retired stays so."""
        if self.lesson:
            return bool(self.remarks) and self.lesson.status != "retired"
        lasting = len(self.remarks) > 1 or self.remarks[0].correction.standing
        return lasting and not self.overruled_by

    @property
    def overruled_by(self) -> list[Remark]:
        """The opposing remarks that have had the last word."""
        if self.remarks:
            return [it for it in self.opposed if it.when > self.remarks[-1].when]
        made = self.lesson.created[:10] if self.lesson else ""
        return [it for it in self.opposed if (it.reply.date or made) >= made]


def gather(
    lessons: Sequence[Lesson], remarks: Sequence[Remark], vectors: Vectors, unrelated: float
) -> list[Group]:
    """`vectors` are the lessons' and then the remarks'. A group is known by its first text."""
    groups = {at: Group(it.text, it.wing, it) for at, it in enumerate(lessons)}
    threshold = unrelated + SAME_SUBJECT * (1 - unrelated)
    for at, remark in enumerate(remarks, len(lessons)):
        text, wing = remark.correction.text, remark.reply.wing
        cosines = vectors[:at] @ vectors[at]
        close = sorted(map(int, np.flatnonzero(cosines >= threshold)), key=lambda it: -cosines[it])
        agreeing = []
        for group in (groups[it] for it in close if it in groups and groups[it].covers(wing)):
            if are_opposed(group.text, text):
                group.opposed.append(remark)
            elif not are_variants(group.text, text):
                agreeing.append(group)
        # A lesson keeps its evidence even if its text has been edited.
        citing = (
            it for it in groups.values() if it.lesson and remark.reply.drawer in it.lesson.evidence
        )
        home = next(citing, None) or next(iter(agreeing), None)
        (home or groups.setdefault(at, Group(text, wing))).remarks.append(remark)
    return list(groups.values())
