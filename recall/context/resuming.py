"""Where work on a project stopped, across agents. No model is loaded, and none is needed."""

import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from difflib import get_close_matches
from itertools import groupby
from typing import Any

from recall.context import briefs, threads
from recall.context.digests import Digest, digest
from recall.context.framing import Frame, cost
from recall.context.threads import Thread
from recall.errors import UsageError
from recall.home import PathLike
from recall.library import Library
from recall.records import Lesson
from recall.search import filters
from recall.store import conversations
from recall.store.conversations import Said
from recall.store.index import Index
from recall.text import analyzer
from recall.text.budget import tokens
from recall.text.display import local_time
from recall.text.quoting import quote
from recall.types import BUDGET
from recall.upkeep import discovery

RECENT = 5
MOST_IN_TIMELINE = 100
_ENDING_DRAWERS = 60


@dataclass(frozen=True)
class Project:
    name: str
    threads: int
    agents: tuple[str, ...]
    ended: str | None

    @property
    def summary(self) -> str:
        when = local_time(self.ended)
        count = f"{self.threads} conversation{'' if self.threads == 1 else 's'}"
        return ", ".join(filter(None, (count, *self.agents, when and f"last on {when}")))


@dataclass(frozen=True)
class Resumption:
    """`text` is for an agent, and holds as much of the rest as fits the budget."""

    project: str | None
    text: str
    lessons: tuple[Lesson, ...] = ()
    threads: tuple[Digest, ...] = ()  # the newest first, but in a timeline the oldest
    projects: tuple[Project, ...] = ()
    ending: tuple[Said, ...] = ()  # of the one thread, when an agent is named
    notes: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {
            "tokens": tokens(self.text),
            "lessons": [it.to_json() for it in self.lessons],
            "ending": [it._asdict() for it in self.ending],
        }


def resume(
    library: Library,
    name: str | None = None,
    *,
    folder: PathLike | None = None,
    since: date | str | None = None,
    all: bool = False,
    agent: str | None = None,
    budget: int = BUDGET,
    without_session: str | None = None,
) -> Resumption:
    """The project is the wing nearest to `name`, or else the folder's; with `all`, every one.

    `since` makes a timeline. Without that, `all` lists the projects, and `agent` gives the end of
    that agent's latest conversation.
    """
    if all and name:
        raise UsageError("Name a project or ask for all of them, not both.")
    frame, start = Frame(budget), filters.parse({"since": since}).since
    with library.lock:
        notes = library.indexer.prepare_to_read()
        if agent:
            _read_live_transcripts(library, agent)
        project = None if all else _project(library, name, folder)
        wings = _wings(library) if all else [project] if project else []
        found = _threads(library, wings, lambda it: _is_wanted(it, agent, start, without_session))
        if not found:
            notes.append(_why_none(project, all, agent, start))
        if all and not (start or agent):
            return _listing(frame, found, notes)
        lessons = () if all else frame.add_lessons(library, folder, project)
        ending: Sequence[Said] = ()
        with library.reading() as index:
            if start:
                digests = _timeline(frame, index, found)
            elif agent and found:
                digests, ending = _ending(frame, index, found[0])
            else:
                digests = tuple(digest(index, it) for it in found[:RECENT])
                briefs.add_digests(frame, digests)
    return Resumption(project, frame.text, lessons, digests, (), tuple(ending), notes + frame.notes)


def _threads(library: Library, wings: list[str], wanted: Callable[[Thread], bool]) -> list[Thread]:
    """With what the latest ones' transcripts have gained."""
    found = list(filter(wanted, threads.of(library, wings)))
    if threads.catch_up(library, (it.latest.origin for it in found[:RECENT])):
        return list(filter(wanted, threads.of(library, wings)))
    return found


def _timeline(frame: Frame, index: Index, found: list[Thread]) -> tuple[Digest, ...]:
    digests = tuple(digest(index, it) for it in reversed(found[:MOST_IN_TIMELINE]))
    briefs.add_timeline(frame, digests)
    if len(found) > len(digests):
        frame.notes.append(f"These are the latest {len(digests)} of {len(found)}.")
    return digests


def _ending(
    frame: Frame, index: Index, thread: Thread
) -> tuple[tuple[Digest, ...], Sequence[Said]]:
    summary = digest(index, thread)
    last = conversations.turns(index, thread.latest.key, _ENDING_DRAWERS, from_end=True)
    return (summary,), briefs.add_ending(frame, summary, last)


def _wings(library: Library) -> list[str]:
    with library.reading() as index:
        return sorted(filter(library.sees, conversations.wings(index)))


def _project(library: Library, name: str | None, folder: PathLike | None) -> str | None:
    if not (name and name.strip()):
        here = library.project(folder)
        return here or (next(iter(_wings(library)), None) if len(library.wings) == 1 else None)
    wanted, known = analyzer.fold(name.strip()), {analyzer.fold(it): it for it in _wings(library)}
    holding = [wanted] if wanted in known else [it for it in known if wanted in it]
    match [known[it] for it in holding or get_close_matches(wanted, known, n=1)]:
        case [project]:
            return project
        case []:
            raise UsageError(
                f"No project like {name!r} has conversations; try {', '.join(known.values())}."
            )
        case several:
            raise UsageError(f"{name!r} could be {' or '.join(several[:RECENT])}; say which.")


def _is_wanted(thread: Thread, agent: str | None, start: date | None, session: str | None) -> bool:
    if start and local_time(thread.ended) < start.isoformat():
        return False
    return not thread.holds(session) and (not agent or _is_held_by(thread, agent))


def _is_held_by(thread: Thread, agent: str) -> bool:
    """Claude Code answers to "claude"."""
    return (thread.latest.agent or "").startswith(agent.strip().lower())


def _read_live_transcripts(library: Library, agent: str) -> None:
    """The conversation may have begun since the last ingest, so whole roots are looked at."""
    known = [it for it in threads.of(library, _wings(library)) if _is_held_by(it, agent)]
    usual = [os.path.realpath(folder) for folder, _ in discovery.transcripts()]
    paths = [it.latest.origin for it in known[:RECENT]]
    threads.catch_up(library, paths + usual, whole_roots=True)


def _why_none(project: str | None, all: bool, agent: str | None, start: date | None) -> str:
    if not (project or all):
        return "This folder is in no known project; `recall resume --all` lists them."
    narrowed = {"with": agent, "in": project, "since": start}
    which = "".join(f" {word} {value}" for word, value in narrowed.items() if value)
    return f"No conversation{which} is indexed; `recall ingest` finds agents' transcripts."


def _listing(frame: Frame, found: list[Thread], notes: list[str]) -> Resumption:
    projects = []
    for wing, group in groupby(sorted(found, key=_wing_of), _wing_of):
        its = list(group)
        agents = tuple(sorted({it.latest.agent for it in its if it.latest.agent}))
        projects.append(Project(wing, len(its), agents, its[0].ended or None))
    projects.sort(key=lambda it: it.ended or "", reverse=True)
    lines = [f"{it.name}: {it.summary}" for it in projects]
    while lines and cost(block := quote("\n".join(lines), source="projects")) > frame.left:
        lines.pop()
    if lines:
        frame.add(block)
    return Resumption(None, frame.text, projects=tuple(projects), notes=notes)


def _wing_of(thread: Thread) -> str:
    return thread.latest.wing
