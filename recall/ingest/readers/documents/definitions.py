"""Dividing source code at its definitions, each under the trail of its symbol."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import TYPE_CHECKING

from recall.ingest.chunking import Section, line_starts
from recall.ingest.readers.documents import parsing, symbols
from recall.ingest.readers.documents.headed import MAX_TRAIL
from recall.types import TRAIL_SEPARATOR

if TYPE_CHECKING:
    from tree_sitter import Node

_LONG_FUNCTION = 2_000  # bytes; the functions inside a shorter one stay with it
_MAX_DEPTH = 40
_INDENT = re.compile(rb"[ \t]*")
_CLOSING = re.compile(r"\W*+(?:(?:end|endif|public|protected|private)\b\W*+)*+")
_ONE_LINE = re.compile(r"\s*+.*+[\s{]*+(?:(?:public|private):\s*+)?")


def sections(text: str, language: str) -> list[Section] | None:
    """Whole lines, and all of them; or None for text that the parser cannot manage."""
    source = text.encode()
    if not (root := parsing.syntax_tree(source, language)):
        return None
    division = _Division(text, source)
    division.visit(root, (), 0)
    division.close(len(division.lines) - 1, ())
    return division.sections


class _Division:
    """Walks the tree in reading order. Rows are lines, counted from 0."""

    def __init__(self, text: str, source: bytes) -> None:
        self.text, self.source = text, source
        self.lines = [min(start, len(text)) for start in line_starts(text)]
        self.sections: list[Section] = []
        self._byte_lines = line_starts(source)
        self._row = 0  # the first that no section holds yet
        self._preambles: dict[int, int] = {}  # the row after each, and its first row

    def visit(self, parent: Node, trail: tuple[str, ...], depth: int) -> None:
        for node in parent.named_children if depth < _MAX_DEPTH else ():
            first, end = self._row_at(node.start_byte), self._row_at(node.end_byte - 1) + 1
            if symbols.is_preamble(node.type):
                if node.type == "template_parameter_list" or self._opens_line(node, first):
                    self._preambles[end] = first
            elif first >= self._row and (name := symbols.symbol(node, self.source)):
                self._define(node, first, end, trail, name, depth)
            elif end - first > 1 or node.type in symbols.WRAPPERS:
                self.visit(node, trail, depth + 1)

    def close(self, row: int, trail: tuple[str, ...]) -> None:
        """Ends the open section before `row`. Mere closing brackets join the one before."""
        if row <= self._row:
            return
        start, end = self.lines[self._row], self.lines[row]
        heading = TRAIL_SEPARATOR.join(trail[-MAX_TRAIL:])
        if self.sections and _CLOSING.fullmatch(self.text, start, end):
            before = self.sections.pop()
            start, heading = before.start, before.heading
        self.sections.append(Section(start, end, heading))
        self._row = row

    def _define(
        self, node: Node, first: int, end: int, trail: tuple[str, ...], name: str, depth: int
    ) -> None:
        while first > self._row and first in self._preambles:
            first = self._preambles.pop(first)
        if not self._is_bare_opening(first, trail):
            self.close(first, trail)
        is_short = node.end_byte - node.start_byte < _LONG_FUNCTION
        if end - first > 1 and not (is_short and symbols.is_function(node.type)):
            self.visit(node, (*trail, name), depth + 1)
        self.close(end, (*trail, name))

    def _is_bare_opening(self, row: int, trail: tuple[str, ...]) -> bool:
        """A class's first line, with nothing else to say, stays with its first member."""
        if not trail or row <= self._row:
            return False
        opening = _ONE_LINE.fullmatch(self.text, self.lines[self._row], self.lines[row])
        return bool(opening and trail[-1] in opening[0])

    def _row_at(self, byte: int) -> int:
        return bisect_right(self._byte_lines, byte) - 1

    def _opens_line(self, node: Node, row: int) -> bool:
        indent = _INDENT.match(self.source, self._byte_lines[row], node.start_byte)
        return bool(indent and indent.end() == node.start_byte)
