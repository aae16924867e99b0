"""Web pages: the text that a reader sees, without the site's furniture."""

import re
from collections.abc import Mapping

from recall.errors import UnreadableError
from recall.ingest.readers.documents.extracted import Paragraphs
from recall.ingest.readers.documents.signatures import true_suffix
from recall.ingest.readers.protocol import File
from recall.types import Document

MAX_NESTING = 1_000  # the parser looks through every open element at each stray end tag

_UNSEEN = {"script", "style", "noscript", "template", "svg", "iframe", "nav", "select"}
_FURNITURE_ROLES = {"navigation", "search", "banner", "contentinfo", "menu", "menubar"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"),
    *("li", "main", "ol", "p", "pre", "section", "summary", "table", "tr", "ul"),
}
_MARKS = {"br": "\n", "td": " | ", "th": " | ", "button": " ", "label": " "}
_PERMALINKS = {"¶", "§", "#", "🔗"}
_FOR_MACHINES = re.compile(r"viewport|generator|robots|color|token|verif|^(?:twitter|og|fb):|msapp")
_META_NAMES = {"article:published_time": "published", "dc.date": "date", "dcterms.date": "date"}
_SPACE = re.compile(r"\s+")
_CHUNK = 65_536


def recognises(file: File) -> bool:
    return true_suffix(file) in (".html", ".htm", ".xhtml")


def read(file: File) -> list[Document]:
    from lxml import etree

    # Scrubbed before parsing as well as after, since to a parser <private> is just a tag.
    source, page = file.text(), _Page()
    parser = etree.HTMLParser(target=page, huge_tree=True)
    for start in range(0, len(source) + 1, _CHUNK):
        parser.feed(source[start : start + _CHUNK])
    parser.close()
    return [page.paragraphs.note(file, [("title", "".join(page.title)), *page.fields])]


class _Page:
    """Takes the parser's events, so that no tree is built."""

    def __init__(self) -> None:
        self.paragraphs = Paragraphs()
        self.title: list[str] = []
        self.fields: list[tuple[str, str]] = []
        self._open: list[str] = []
        self._unseen = 0  # how many of the open elements are left out
        self._preformatted = self._in_heading = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._open.append(tag)
        if len(self._open) > MAX_NESTING:
            raise UnreadableError(f"its elements are nested more than {MAX_NESTING:,} deep")
        if self._unseen or tag in _UNSEEN or attributes.get("role") in _FURNITURE_ROLES:
            self._unseen += 1
        elif tag == "meta":
            name = (attributes.get("name") or attributes.get("property") or "").lower()
            if name and not _FOR_MACHINES.search(name):
                self.fields.append((_META_NAMES.get(name, name), attributes.get("content", "")))
        elif tag in _BLOCKS:
            self._end_block()
            self._preformatted += tag == "pre"
            self._in_heading += tag in _HEADINGS
        elif tag in _MARKS:
            self.paragraphs.separate(_MARKS[tag])

    def end(self, tag: str) -> None:
        del self._open[-1:]
        if self._unseen:
            self._unseen -= 1
        elif tag in _BLOCKS:
            self._preformatted -= tag == "pre"
            self._in_heading -= tag in _HEADINGS
            self._end_block(_HEADINGS.get(tag))

    def data(self, text: str) -> None:
        parent = self._open[-1] if self._open else ""
        if self._unseen or (parent == "a" and text in _PERMALINKS):
            return
        if parent == "title":
            self.title.append(text)
        else:
            self.paragraphs.write(text if self._preformatted else _SPACE.sub(" ", text))

    def close(self) -> None:
        self.paragraphs.end()

    def _end_block(self, level: int | None = None) -> None:
        if self._in_heading:
            self.paragraphs.separate(" ")
        else:
            self.paragraphs.end(level)
