"""The links in a note: `[[wiki links]]`, and Markdown's inline and reference links."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote

from recall.text import analyzer, dates

WITHOUT_LINKS = ("code", "conversation", "history")  # kinds; in these a link is only quoted

_LINK = re.compile(
    r"""(?<!\\) (?: \[\[ (?P<name>[^\[\]\n]{1,300}) \]\] (?!\()
      | (?: \]\( | ^[ ]{0,3} \[(?!\^)[^\]\n]{1,300}\]: (?=[ ]*\S+ (?:[ ]+["'(].*)? [ ]*$) ) [ ]*
        (?: <(?P<spaced>[^<>\n]{1,500})> | (?P<path>(?:[^\s()\[\]] | \([^\s()]*\)){1,500}) ) )""",
    re.VERBOSE,
)
_FENCE = re.compile(r"[ \t>]*(?:- )?(`{3,}(?=[^`]*$)|~{3,})")
_CODE = re.compile(r"(?<!`)(`{1,3})(?!`).{1,500}?(?<!`)\1(?!`)")
_ADDRESS = re.compile(r"//|[A-Za-z][A-Za-z0-9+.-]+:")
_NOTE_SUFFIX = re.compile(r"\.(?:md|markdown)$", re.IGNORECASE)
_JOURNAL = re.compile(r"[a-z]{3} \d\d?(?:st|nd|rd|th), \d{4}")  # as Logseq names 2020_11_05.md


@dataclass(frozen=True, slots=True)
class Link:
    target: str  # without the heading or block within it
    by_name: bool  # a wiki link, which names a note wherever it lies
    part: int  # which of the texts it stands in
    line: int  # within that, from 0

    @property
    def keys(self) -> set[str]:
        """The `key`s under which its target may be known. A slash may be part of a name."""
        return {key(self.target), key(self.target.rstrip("/").rpartition("/")[2])} - {""}


def find(parts: Iterable[str]) -> Iterator[Link]:
    """The links to other files in the consecutive parts of one note. Code holds no links."""
    fence = ""
    for part, text in enumerate(parts):
        if not any(mark in text for mark in ("]]", "](", "]:", "```", "~~~")):
            continue
        for number, line in enumerate(text.split("\n")):
            if found := _FENCE.match(line):
                fence = ("" if found[1].startswith(fence) else fence) if fence else found[1]
            elif not fence and "]" in line:
                for link in _LINK.finditer(_CODE.sub("code", line)):
                    if target := _target(link):
                        yield Link(target, bool(link["name"]), part, number)


def key(name: str) -> str:
    """A note's name without what a link to it may leave out or write otherwise."""
    name = " ".join(analyzer.fold(_NOTE_SUFFIX.sub("", name)).split())
    with suppress(ValueError):
        if day := _JOURNAL.fullmatch(name) and dates.find_day(name):
            return day[:10].replace("-", "_")
    return name


def _target(link: re.Match[str]) -> str:
    if name := link["name"]:  # in a table, the bar before a label is escaped
        return "" if "://" in name else re.split(r"\\?\||#(?=.)", name)[0].strip()
    path = link["spaced"] or link["path"]
    return "" if _ADDRESS.match(path) else unquote(re.split(r"[#?]", path)[0])
