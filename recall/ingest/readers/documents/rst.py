"""reStructuredText, as written: only its section titles and opening fields are interpreted."""

import re
from collections.abc import Iterator

from recall.ingest.chunking import cut_sections
from recall.ingest.readers.documents import headed
from recall.ingest.readers.protocol import File
from recall.types import Document

_TITLE = re.compile(
    r"""(?mx)
    ^ (?: (?P<over> (?P<above>[!-/:-@\[-`{-~]) (?P=above)++ ) [ \t]*+ \n [ \t]*+ )?
    (?P<text> (?=.*?\w) \S.*+ ) \n
    (?P<under> (?P<below>[!-/:-@\[-`{-~]) (?P=below)*+ ) [ \t]*+ $"""
)
_SURE_UNDERLINE = 4  # docutils takes one this long for an underline even if the title is longer
_INLINE_MARKUP = re.compile(r"(?<![\w:-]):[\w:-]+:(?=`)| <[^<>]*>(?=`)|`+_*|\*+")
_FIELD = re.compile(r"^[ \t]*:([\w -]+):[ \t]+(.*)", re.MULTILINE)
_PROSE = re.compile(r"^(?!\.\.|:)\S", re.MULTILINE)


def recognises(file: File) -> bool:
    return file.suffix == ".rst"


def read(file: File) -> list[Document]:
    text = file.text()
    headings = list(_headings(text))
    drawers = cut_sections(text, headed.sections(text, headings))
    properties = headed.collect(_FIELD.findall(text, 0, _prose_start(text, headings)))
    return [headed.note(file, drawers, properties, headed.sole_heading(headings))]


def _headings(text: str) -> Iterator[headed.Heading]:
    """A style of adornment takes its level from the order in which the styles first appear."""
    levels: dict[tuple[str, bool], int] = {}
    for title in _TITLE.finditer(text):
        label = title["text"].strip()
        if len(title["under"]) >= min(len(label), _SURE_UNDERLINE):
            level = levels.setdefault((title["below"], bool(title["over"])), len(levels))
            yield headed.Heading(level, *title.span(), _INLINE_MARKUP.sub("", label))


def _prose_start(text: str, headings: list[headed.Heading]) -> int:
    """Fields describe the document until something other than a title or directive is said."""
    start = 0
    for heading in headings:
        if prose := _PROSE.search(text, start, heading.start):
            return prose.start()
        start = heading.end
    prose = _PROSE.search(text, start)
    return prose.start() if prose else len(text)
