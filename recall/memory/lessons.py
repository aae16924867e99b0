"""Lessons: anyone proposes one, and a person promotes it once it has evidence."""

import builtins
import os
from dataclasses import dataclass
from typing import get_args

from recall.errors import UsageError
from recall.home import PathLike, real_path
from recall.ingest.placement import repository_of
from recall.library import Library
from recall.memory.writing import Saved, changing, is_in, records_of
from recall.records import Lesson, Scope, Status, Tier
from recall.search.filters import Names, names


@dataclass(frozen=True)
class Lessons:
    library: Library

    def propose(
        self,
        text: str,
        *,
        evidence: Names = None,
        tier: Tier | None = None,
        scope: Scope | None = None,
        wing: str | None = None,
        folder: PathLike | None = None,
        why: str | None = None,
    ) -> Saved[Lesson]:
        """Proposed again, a lesson only gains the evidence. `folder` is in its worktree."""
        cited, worktree = self._cited(evidence), _worktree(folder) if scope == "worktree" else None
        with changing(self.library, "lesson propose", why) as draft:
            lesson = draft.new(
                Lesson, wing, text=text, evidence=cited, tier=tier, scope=scope, worktree=worktree
            )
            same = next(iter(draft.like(lesson)), None)
            lesson = draft.put(same, evidence=same.evidence + cited) if same else draft.put(lesson)
        return Saved(lesson, not same, draft.notes)

    def update(
        self,
        id: str,
        *,
        evidence: Names = None,
        against: Names = None,
        pinned: bool | None = None,
        tier: Tier | None = None,
        scope: Scope | None = None,
        folder: PathLike | None = None,
        why: str | None = None,
    ) -> Lesson:
        """Adds evidence for or against it, and sets whichever of the rest is given."""
        supporting, opposing = self._cited(evidence), self._cited(against)
        worktree = _worktree(folder) if scope == "worktree" else None
        given = {"pinned": pinned, "tier": tier, "scope": scope, "worktree": worktree}
        with changing(self.library, "lesson update", why) as draft:
            lesson = draft.get(Lesson, id)
            return draft.put(
                lesson,
                evidence=lesson.evidence + supporting,
                against=lesson.against + opposing,
                **{name: value for name, value in given.items() if value is not None},
            )

    def promote(self, id: str, *, evidence: Names = None, why: str | None = None) -> Lesson:
        """Makes it active, so that agents are told it unasked."""
        cited = self._cited(evidence)
        with changing(self.library, "lesson promote", why) as draft:
            lesson = draft.get(Lesson, id)
            cited = lesson.evidence + cited
            if not any(it != lesson.id and self.library.drawer(it) for it in cited):
                raise UsageError(
                    f"The lesson {lesson.id} has no evidence that is still there;"
                    " give a hit's id with --evidence."
                )
            return draft.put(lesson, status="active", evidence=cited)

    def retire(self, id: str, *, why: str | None = None) -> Lesson:
        with changing(self.library, "lesson retire", why) as draft:
            return draft.put(draft.get(Lesson, id), status="retired")

    def list(self, status: Status | None = None, wing: str | None = None) -> builtins.list[Lesson]:
        """Pinned ones first, and then by tier and by the weight of their evidence."""
        found = [it for it in records_of(self.library, Lesson, wing) if status in (None, it.status)]
        tiers = get_args(Tier)
        return sorted(
            found,
            key=lambda it: (
                not it.pinned,
                tiers.index(it.tier),
                len(it.against) - len(it.evidence),
            ),
        )

    def active(
        self, folder: PathLike | None = None, wing: str | None = None
    ) -> builtins.list[Lesson]:
        """Those that apply to work in the folder, or on the wing if one is named."""
        if not (lessons := self.list("active")):
            return []
        wing = wing or self.library.project(folder) or self.library.default_wing
        return [
            it
            for it in lessons
            if it.scope == "everywhere"
            or (is_in(it, wing) and (it.scope == "project" or it.worktree == _worktree(folder)))
        ]

    def _cited(self, ids: Names) -> tuple[str, ...]:
        return tuple(self.library.show(it, neighbors=0).hit.id for it in names(ids))


def _worktree(folder: PathLike | None) -> str:
    path = real_path(folder or os.getcwd())
    return (repository_of(path) or (path,))[0]
