"""A thread in brief, in its own words: its goal, decisions, open items and files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from recall.context import calls, prose
from recall.context.threads import Thread
from recall.store import conversations
from recall.store.conversations import Said
from recall.store.index import Index
from recall.text.budget import tokens
from recall.text.display import shortened

DRAWERS_READ = 2000  # from a thread's end, and as many again of its subagents'
MOST_ITEMS = 8
MOST_FILES = 20
ITEM_CHARACTERS = 300

_OPENING_DRAWERS = 30
_TELLING = 6  # tokens; fewer make a greeting or a go-ahead, not a request
_SHORT_ANSWER = 25  # tokens
_SHORTER = 3  # times


@dataclass(frozen=True)
class Item:
    text: str
    id: str  # of the turn that says it


@dataclass(frozen=True)
class Digest:
    id: str  # of the last thing that was said
    source: str
    wing: str
    title: str
    agent: str | None
    started: str | None
    ended: str | None
    conversations: int
    goal: Item | None
    asked: Item | None  # the latest request, if that is not the goal
    replied: Item | None  # the reply that ended the work on it; None if it broke off
    decisions: tuple[Item, ...]  # the oldest first
    open: tuple[Item, ...]
    files: tuple[str, ...]  # the last edited first


def digest(index: Index, thread: Thread) -> Digest:
    turns = _last_turns(index, [it.key for it in thread.own])
    delegated = _last_turns(index, [it.key for it in thread.delegated])
    opening = conversations.turns(index, thread.first.key, _OPENING_DRAWERS, from_end=False)
    goal = next(filter(_is_request, opening), None) or next(filter(_is_persons, opening), None)
    asked = next(filter(_is_request, reversed(turns)), None)
    reply = _closing_reply(turns)
    return Digest(
        id=next((it for it in reversed(turns) if not it.tool), turns[-1]).id,
        source=thread.latest.origin,
        wing=thread.latest.wing,
        title=thread.latest.title or thread.first.title,
        agent=thread.latest.agent,
        started=thread.first.started or None,
        ended=thread.ended or None,
        conversations=len(thread.own) + len(thread.delegated),
        goal=_gist(goal) if goal else None,
        asked=_gist(asked) if asked and not (goal and goal.text == asked.text) else None,
        replied=_gist(reply) if reply else None,
        decisions=_items(_decisions(turns, goal))[-MOST_ITEMS:],
        open=_items(_open(turns, reply))[:MOST_ITEMS],
        files=_files([*delegated, *turns], thread.folder),
    )


def _last_turns(index: Index, keys: list[str]) -> list[Said]:
    turns: list[Said] = []
    for key in reversed(keys):
        if len(turns) < DRAWERS_READ:
            turns[:0] = conversations.turns(index, key, DRAWERS_READ - len(turns), from_end=True)
    return turns


def _is_persons(turn: Said) -> bool:
    return not turn.tool and turn.speaker != "assistant"


def _is_request(turn: Said) -> bool:
    return _is_persons(turn) and tokens(turn.text) >= _TELLING


def _closing_reply(turns: list[Said]) -> Said | None:
    """The last since any work or request, passing over a short one such as that to thanks."""
    since = takewhile(lambda it: not (it.tool or _is_request(it)), reversed(turns))
    replies = [turn for turn in since if not _is_persons(turn)]
    longest = max((len(it.text) for it in replies), default=0)
    return next((it for it in replies if len(it.text) * _SHORTER >= longest), None)


def _decisions(turns: list[Said], goal: Said | None) -> Iterator[tuple[Said, str]]:
    """What was asked and answered, and what was ruled. The goal is neither."""
    stated = _gist(goal).text if goal else ""
    for at, turn in enumerate(turns):
        if turn.tool:
            yield from ((turn, f"{asked} → {chosen}") for asked, chosen in calls.choices(turn))
        elif at and turn != goal and (question := _question_answered(turns[at - 1], turn)):
            yield turn, f"{question} → {turn.text}"
        else:
            found = prose.decisions(turn.text, by_person=_is_persons(turn))
            yield from ((turn, it) for it in found if it not in stated)


def _question_answered(before: Said, turn: Said) -> str | None:
    is_answer = _is_persons(turn) and not prose.is_question(turn.text)
    if is_answer and before.speaker == "assistant" and tokens(turn.text) <= _SHORT_ANSWER:
        return prose.closing_question(before.text)
    return None


def _open(turns: list[Said], reply: Said | None) -> Iterator[tuple[Said, str]]:
    yield from calls.unfinished(turn for turn in turns if turn.tool)
    if reply:
        yield from ((reply, it) for it in prose.loose_ends(reply.text))
    if reply == turns[-1] and (question := prose.closing_question(turns[-1].text)):
        yield turns[-1], question


def _files(turns: list[Said], folder: str | None) -> tuple[str, ...]:
    # A transcript may come from a system that parts its folders with the other slash.
    within = re.compile(rf"^{re.escape(folder or '.')}[/\\]")
    paths = (path for turn in reversed(turns) if turn.tool for path in calls.edited(turn))
    return tuple(dict.fromkeys(within.sub("", path) for path in paths))[:MOST_FILES]


def _gist(turn: Said) -> Item:
    text = " ".join(prose.sentences(turn.text)) or turn.text
    return Item(shortened(text, ITEM_CHARACTERS), turn.id)


def _items(found: Iterable[tuple[Said, str]]) -> tuple[Item, ...]:
    unique = {text.casefold().rstrip("."): (turn, text) for turn, text in found}
    return tuple(Item(shortened(text, ITEM_CHARACTERS), turn.id) for turn, text in unique.values())
