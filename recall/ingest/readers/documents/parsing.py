"""Running tree-sitter, and keeping it from the input that would stall or crash it."""

from __future__ import annotations

import re
import time
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Language, Node

# Many times what sound code needs. Recovering from errors can take quadratic time.
_SECONDS = 0.5
_SECONDS_PER_BYTE = 5e-6
_CHUNK = 1_024
# The Python grammar overruns a buffer, and kills the process, from about 400 levels on.
_MAX_INDENTS = 200
_INDENT = re.compile(rb"^(?:[ \t\f]|\\\n)++", re.MULTILINE)


def syntax_tree(source: bytes, language: str) -> Node | None:
    from tree_sitter import Parser

    if language == "python" and len(set(_INDENT.findall(source))) > _MAX_INDENTS:
        return None
    parser = Parser(_grammar(language))
    feed = _Feed(source)
    tree = parser.parse(feed.read)
    return None if feed.cut_short else tree.root_node


class _Feed:
    """Gives the parser its text, and ends the text early when the time is up.

    The text always ends in a line end: without one, the Kotlin grammar can loop for ever.
    """

    def __init__(self, source: bytes) -> None:
        self.cut_short = False
        self._source = source + b"\n"
        self._deadline = time.thread_time() + _SECONDS + len(source) * _SECONDS_PER_BYTE

    def read(self, offset: int, _point: object) -> bytes:
        if self.cut_short:
            return b""
        self.cut_short = time.thread_time() > self._deadline
        return b"\n" if self.cut_short else self._source[offset : offset + _CHUNK]


@cache
def _grammar(language: str) -> Language:
    from tree_sitter import Language

    wheel = import_module(f"tree_sitter_{'typescript' if language == 'tsx' else language}")
    # A wheel with several grammars has a function for each.
    load = getattr(wheel, f"language_{language}", None) or wheel.language
    return Language(load())
