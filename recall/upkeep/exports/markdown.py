"""An export to read without `recall`: a Markdown file for each source, in its wing and room."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, pairwise
from pathlib import Path

import yaml

from recall import home
from recall.store.entries import Entry
from recall.types import Document
from recall.upkeep.exports.contents import Item, RecordFile

_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]+|^\.+|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)$)')
_LONGEST_NAME = 60  # characters, each of up to 4 of a name's 255 bytes


def write(items: Iterable[Item], folder: Path) -> None:
    taken: dict[str, Iterator[int]] = {}
    for item in items:
        if isinstance(item, RecordFile):
            file, text = folder / home.MEMORY / item.path, item.text
        elif isinstance(item, Entry):
            title = item.title or (item.copy and item.copy.title) or Path(item.origin).stem
            stem = folder.joinpath(*map(_safe, (item.wing, item.room, title)))
            numbers = taken.setdefault(str(stem).casefold(), count(1))
            names = (Path(f"{stem}{f' ({n})' if n > 1 else ''}.md") for n in numbers)
            file, text = next(it for it in names if not it.exists()), _page(item, title)
        else:
            continue
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")


def _page(entry: Entry, title: str) -> str:
    copy = entry.copy or Document("", [])
    about = {
        **{name: list(values) for name, values in copy.properties.items()},
        "title": title,
        "source": entry.origin,
        "date": entry.date or copy.date,
        "agent": entry.agent,
        "tags": [*entry.tags, *copy.tags],
    }
    stated = {name: value for name, value in about.items() if value}
    body = _text_of(entry.copy) if entry.copy else entry.text or "\n\n".join(_turns(entry))
    return f"---\n{yaml.safe_dump(stated, sort_keys=False, allow_unicode=True)}---\n\n{body}\n"


def _text_of(document: Document) -> str:
    """Its drawers, joined as their line numbers say, without the front matter."""
    drawers = [it for it in document.drawers if not (it.aside and it.text.startswith("---"))]
    parts = [it.text for it in drawers[:1]]
    for before, drawer in pairwise(drawers):
        gap = (drawer.line_start or 2) - (before.line_end or 0)
        parts += ["\n" * min(gap, 2) or " ", drawer.text]
    return _fenced("".join(parts)) if document.kind == "code" else "".join(parts)


def _turns(entry: Entry) -> Iterator[str]:
    for turn in entry.turns:
        yield f"## {turn.speaker}{f', {turn.time:%Y-%m-%d %H:%M}' if turn.time else ''}"
        yield _fenced(turn.text) if turn.tool else turn.text


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def _safe(name: str) -> str:
    return _UNSAFE.sub("-", name)[:_LONGEST_NAME].rstrip(". ") or "untitled"
