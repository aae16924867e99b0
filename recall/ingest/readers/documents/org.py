"""Org files, as Emacs, Org-roam and Logseq keep them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from recall.ingest.chunking import cut_sections
from recall.ingest.readers import properties as props
from recall.ingest.readers.documents import headed
from recall.ingest.readers.protocol import File
from recall.types import Document

_HEADLINE = re.compile(r"^(\*++)(?:[ \t]++(.*)|$)", re.MULTILINE)
_TAGS = re.compile(r"(?<!\S):((?:[\w@#%-]++:)++)[ \t]*+$")
_INLINE_TAG = re.compile(r"(?<!\S)#(?:\[\[([^\[\]\n]+)\]\]|([^\W\d][\w/-]*))")
_STATUS = re.compile(
    r"^(?:(?:TODO|NEXT|DOING|NOW|LATER|WAITING|DONE|CANCELL?ED) +)?(?:\[#\w\] +)?|\[\d*[/%]\d*\]"
)
_LINK = re.compile(r"\[\[(?:[^\[\]]*\]\[)?([^\[\]]*)\]\]")
_KEYWORD = re.compile(r"\s*+#\+(?:property:\s+(\S+)|([\w-]+):)(.*)", re.IGNORECASE)
_PROPERTY = re.compile(r"\s*+:(\S+?)\+?:(?!\S)(.*)")
_BODY = re.compile(r"^[ \t]*+(?!:[\w.+-]+:|CLOCK:|SCHEDULED:|DEADLINE:|CLOSED:)\S", re.MULTILINE)
_NOT_METADATA = re.compile(
    r"id|collapsed|name|caption|results|tblfm|startup|options|(?:attr|html|latex)(?:_.*)?",
    re.IGNORECASE,
)
_LOGSEQ_FOLDERS = ("pages", "journals")


def recognises(file: File) -> bool:
    return file.suffix == ".org"


def read(file: File) -> list[Document]:
    text = file.text()
    headlines = list(_HEADLINE.finditer(text))
    starts = [headline.start() for headline in headlines]
    sections = headed.sections(text, list(_headings(text, headlines)))
    # A headline's own :TITLE: or :CREATED: does not speak for the file.
    opening = headed.collect(_fields(text[: starts[0]] if starts else text))
    names = [name for value in opening.get("roam-aliases", ()) for name in _words(value)]
    named = opening | {"aliases": [*opening.get("aliases", ()), *names]}
    note = headed.note(file, cut_sections(text, sections, [starts]), named)

    properties = headed.collect(_fields(text))
    written = [*properties.get("filetags", ())]
    written += (found for headline in headlines for found in _TAGS.findall(headline[0]))
    tags = [tag for value in written for tag in re.findall(r"[^:,\s]+", value)]
    if file.path.parent.name in _LOGSEQ_FOLDERS:  # to Emacs, #+TAGS only lists those on offer
        tags += props.listed(properties, "tags")
        tags += (link or word for it in headlines for link, word in _INLINE_TAG.findall(it[0]))
    return [replace(note, tags=list(dict.fromkeys(tags)), properties=properties)]


def _headings(text: str, headlines: list[re.Match[str]]) -> Iterator[headed.Heading]:
    """A headline with nothing under it is an item of a list: a task, or a Logseq block."""
    for headline, following in pairwise([*headlines, None]):
        assert headline
        level, (start, end) = len(headline[1]), headline.span()
        has_children = following and len(following[1]) > level
        if has_children or _BODY.search(text, end, following.start() if following else len(text)):
            label = _LINK.sub(r"\1", _STATUS.sub("", _TAGS.sub("", headline[2] or "")))
            yield headed.Heading(level, start, end, label.strip())
        else:
            yield headed.Heading(level, start, start, "")


def _fields(text: str) -> list[tuple[str, str]]:
    """Keywords and the lines of property drawers, but not the examples of them in a block."""
    fields: list[tuple[str, str]] = []
    before_block: int | None = None  # a block that is never closed is no block
    in_drawer = False
    for line in text.split("\n"):
        bare = line.strip().lower()
        if _HEADLINE.match(line):
            before_block, in_drawer = None, False
        elif bare.startswith("#+begin_"):
            before_block = len(fields)
        elif bare.startswith("#+end_") and before_block is not None:
            del fields[before_block:]
            before_block = None
        elif bare in (":properties:", ":end:"):
            in_drawer = bare == ":properties:"
        elif keyword := _KEYWORD.match(line):
            fields.append((keyword[1] or keyword[2], keyword[3]))
        elif in_drawer and (field := _PROPERTY.match(line)):
            fields.append((field[1], field[2]))
    return [(name, value) for name, value in fields if not _NOT_METADATA.fullmatch(name)]


def _words(value: str) -> list[str]:
    return [quoted or bare for quoted, bare in re.findall(r'"([^"]+)"|(\S+)', value)]
