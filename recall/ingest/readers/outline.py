"""The structure of a Markdown text, as a CommonMark parser sees it."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any

import pyromark

from recall.ingest.chunking import Section, line_starts
from recall.text import markup
from recall.types import TRAIL_SEPARATOR

_OPTIONS = pyromark.Options.ENABLE_TABLES
_BLOCKS = {"Paragraph", "Heading", "CodeBlock", "HtmlBlock", "BlockQuote", "List", "Table"}
_CONTAINERS = {"List", "Item", "BlockQuote", "Table"}
_OPAQUE = {"CodeBlock", "Link", "Image"}
_TAG = re.compile(
    r"(?<!\S)#(?:\[\[([^\[\]\n]+)\]\]|((?:[\w/-]|[^\x00-\xbf\s\u2000-\u206f\u3000-\u303f\uff00-\uff20])+))"
)
_HEADING_ID = re.compile(r"\s*\{#[^{}]*\}$")
_MAX_HEADING = 200  # a heading is repeated with each of its drawers
_MAX_DEPTH = 32  # deeper blocks are cut as if they were at this depth


@dataclass(slots=True)
class Heading:
    level: int
    depth: int  # of the lists and quotes around it
    start: int
    end: int
    text: str = ""


@dataclass
class Outline:
    """Offsets are in characters, and each is the start of a line."""

    headings: list[Heading] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    blocks: list[list[int]] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)


def outline(text: str, start: int, end: int) -> Outline:
    """The outline of `text[start:end]`."""
    return _Parser(text, start, end).parse()


class _Parser:
    def __init__(self, text: str, start: int, end: int) -> None:
        self.text, self.end = text, end
        self.body = text[start:end]
        # The parser counts bytes.
        self.byte_lines = line_starts(self.body.encode())
        self.lines = [min(start + offset, end) for offset in line_starts(self.body)]
        self.outline = Outline()
        self.trail: list[Heading] = []
        self.heading: Heading | None = None
        self.section_start = self.body_start = start
        self.depth = self.opaque = 0

    def parse(self) -> Outline:
        events: Any = pyromark.events_with_range(self.body, options=_OPTIONS, merge_text=True)
        for event, span in events:
            if isinstance(event, str):
                continue
            ((kind, value),) = event.items()
            if kind == "Start":
                self._enter(value, span)
            elif kind == "End":
                self._leave(_name(value), span)
            elif self.heading and kind in ("Text", "Code"):
                self.heading.text += value
            elif kind == "Text" and not self.opaque and "#" in value:
                found = (link or word for link, word in _TAG.findall(value))
                self.outline.tags += (tag for tag in found if not tag.isdigit())
        self._close_section(self.end)
        return self.outline

    def _enter(self, element: Any, span: dict[str, int]) -> None:
        name = _name(element)
        if name in _BLOCKS or name in ("Item", "TableRow"):
            start = self._line_at(span["start"])
            self._mark_block(start)
            if name == "Heading":
                self._open_heading(int(element[name]["level"][1]), start, self._line_after(span))
        self.depth += name in _CONTAINERS
        self.opaque += name in _OPAQUE

    def _leave(self, name: str, span: dict[str, int]) -> None:
        self.depth -= name in _CONTAINERS
        self.opaque -= name in _OPAQUE
        if name == "Heading" and self.heading:
            label = _HEADING_ID.sub("", markup.link_labels(self.heading.text[: _MAX_HEADING * 2]))
            self.heading.text = label.strip()[:_MAX_HEADING]
            self.heading = None
        elif name == "List" and self.depth and self.trail and self.trail[-1].depth > self.depth:
            # A heading inside a nested list speaks for that list only.
            end = self._line_at(span["end"])
            if self._has_body(end):
                self._close_section(end)
            self.trail = [heading for heading in self.trail if heading.depth <= self.depth]

    def _open_heading(self, level: int, start: int, end: int) -> None:
        written = self.text[start:end].strip()
        if "\n" in written and written.rpartition("\n")[2].strip() == "-":
            return  # an outline's empty bullet, which CommonMark takes for an underline
        if self._has_body(start):  # otherwise the bare heading stays with this one
            self._close_section(start)
        self.heading = Heading(level, self.depth, start, end)
        self.outline.headings.append(self.heading)
        self.trail = [*(above for above in self.trail if above.level < level), self.heading]
        self.body_start = end

    def _has_body(self, end: int) -> bool:
        return bool(markup.searchable(self.text[self.body_start : end]).strip(" \t\n-"))

    def _close_section(self, end: int) -> None:
        trail = TRAIL_SEPARATOR.join(heading.text for heading in self.trail if heading.text)
        self.outline.sections.append(Section(self.section_start, end, trail))
        self.section_start = self.body_start = end

    def _mark_block(self, start: int) -> None:
        blocks, depth = self.outline.blocks, min(self.depth, _MAX_DEPTH)
        blocks += ([] for _ in range(len(blocks), depth + 1))
        if not blocks[depth] or blocks[depth][-1] < start:
            blocks[depth].append(start)

    def _line_at(self, byte: int) -> int:
        line = bisect_right(self.byte_lines, byte) - 1
        # An item indented with a tab is reported as starting at the line end before it.
        return self.lines[line + (byte + 1 == self.byte_lines[line + 1])]

    def _line_after(self, span: dict[str, int]) -> int:
        return self.lines[bisect_right(self.byte_lines, span["end"] - 1)]


def _name(element: Any) -> str:
    return element if isinstance(element, str) else str(next(iter(element)))
