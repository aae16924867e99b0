"""Digests and turns as lines of text, at several lengths."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recall.context.digests import ITEM_CHARACTERS, MOST_FILES, MOST_ITEMS, Digest
from recall.context.framing import Frame, cost
from recall.store.conversations import Said
from recall.text.display import local_time, shortened
from recall.text.quoting import quote


class Detail(NamedTuple):
    items: int  # of each list
    files: int
    width: int


FULL = Detail(MOST_ITEMS, MOST_FILES, ITEM_CHARACTERS)
GLANCE = Detail(0, 0, 100)
_DETAILS = (FULL, Detail(4, 8, 200), Detail(3, 5, 130), Detail(2, 3, 100), Detail(1, 2, 80), GLANCE)
_LEADING_SHARE = 0.6  # of the room that is left, for a thread that others follow
_TURN_WIDTHS = (2000, 600, 200, 60)


def lines(digest: Digest, detail: Detail) -> Iterator[str]:
    def cut(text: str) -> str:
        return shortened(text, detail.width)

    if digest.goal:
        yield f"Goal: {cut(digest.goal.text)}"
    if not detail.items:
        return
    yield from (f"Decided: {cut(it.text)} [{it.id}]" for it in digest.decisions[-detail.items :])
    if digest.asked:
        yield f"Last asked: {cut(digest.asked.text)}"
    if digest.replied:
        yield f"Last reply: {cut(digest.replied.text)}"
    elif digest.agent:
        yield "It ends without a reply."
    yield from (f"Open: {cut(it.text)}" for it in digest.open[: detail.items])
    if (more := len(digest.open) - detail.items) > 0:
        yield f"Open: {more} more"
    if digest.files:
        rest = " …" if len(digest.files) > detail.files else ""
        yield f"Files: {', '.join(digest.files[: detail.files])}{rest}"


def add_digests(frame: Frame, digests: Sequence[Digest]) -> None:
    """Each in as much detail as leaves room for those after it."""
    for digest in digests:
        forms = [_quoted(digest, "\n".join(lines(digest, it))) for it in _DETAILS]
        share = frame.left if digest is digests[-1] else int(frame.left * _LEADING_SHARE)
        if not (frame.add(*forms[:-1], within=share) or frame.add(*forms[-2:])):
            break


def add_timeline(frame: Frame, digests: Sequence[Digest]) -> None:
    """The oldest first. If not all fit, those are the ones left out."""
    for detail in _DETAILS:
        blocks = [_quoted(it, "\n".join(lines(it, detail))) for it in digests]
        if sum(map(cost, blocks)) <= frame.left:
            break
    else:
        room = frame.left - cost(_omission(len(blocks)))
        while blocks and sum(map(cost, blocks)) > room:
            del blocks[0]
        frame.add(_omission(len(digests) - len(blocks)))
    for block in blocks:
        frame.add(block)


def add_ending(frame: Frame, digest: Digest, turns: Sequence[Said]) -> tuple[Said, ...]:
    """As many of the last turns as fit, in order. The newest are served first."""
    kept: list[Said] = []

    def block(*shown: Said) -> str:
        return _quoted(digest, "\n".join(f"[{it.id}] {it.speaker}: {it.text}" for it in shown))

    for turn in reversed(turns):
        forms = (_clipped(turn, width) for width in _TURN_WIDTHS[2 if turn.tool else 0 :])
        if not (form := next((it for it in forms if cost(block(it, *kept)) <= frame.left), None)):
            break
        kept.insert(0, form)
    if kept:
        frame.add(block(*kept))
    return tuple(kept)


def _clipped(turn: Said, width: int) -> Said:
    """A reply's end says where things stand, so it is the middle that goes."""
    text, half = turn.text, width // 2
    return turn._replace(text=f"{text[:half]} … {text[-half:]}") if len(text) > width else turn


def _omission(count: int) -> str:
    return f"Earlier conversations that do not fit the budget: {count}."


def _quoted(digest: Digest, text: str) -> str:
    about = {"project": digest.wing, "agent": digest.agent, "title": shortened(digest.title, 80)}
    return quote(text, id=digest.id, source=digest.source, **about, date=local_time(digest.ended))
