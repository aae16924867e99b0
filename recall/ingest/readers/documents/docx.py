"""Word documents: the body with its tables, then the footnotes."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from xml.etree import ElementTree

from recall.errors import UnreadableError
from recall.ingest.readers.documents.extracted import Paragraphs
from recall.ingest.readers.documents.signatures import true_suffix
from recall.ingest.readers.protocol import MAX_BYTES, File
from recall.types import Document

_MAX_SMALL_PART = 5_000_000  # styles and properties, which are parsed into a tree
_MAX_EXPANSION = 200  # of a larger part; Word's XML shrinks some 10 to 50 times
_OLE = b"\xd0\xcf\x11\xe0"
_BODY = re.compile(r"word/document\d*\.xml")
_HEADING_STYLE = re.compile(r"heading ?([1-9])|title", re.IGNORECASE)
_OUTLINE_LEVELS = {str(level - 1): level for level in range(1, 10)}
_CORE_FIELDS = {"creator": "author"} | {
    name: name for name in ("title", "subject", "keywords", "description", "category", "created")
}
# A second rendering of the same content, and what tracked changes have replaced.
_SUPERSEDED = {"Fallback", "del", "moveFrom", "pPrChange"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)


def recognises(file: File) -> bool:
    return true_suffix(file) in (".docx", ".docm")


def read(file: File) -> list[Document]:
    if file.head.startswith(_OLE):
        raise UnreadableError("an encrypted Word document, or an old .doc: save it as plain .docx")
    try:
        with zipfile.ZipFile(file.path) as package:
            paragraphs, fields = _paragraphs(package), list(_fields(package))
    except (*_DAMAGE, ElementTree.ParseError) as error:
        raise UnreadableError(f"a damaged Word document: {error}") from None
    return [paragraphs.note(file, fields)]


def _paragraphs(package: zipfile.ZipFile) -> Paragraphs:
    main = next(filter(_BODY.fullmatch, package.namelist()), None)
    if not main:
        raise UnreadableError("a damaged Word document: it has no word/document.xml")
    body = _Body(_heading_styles(_tree(package, "word/styles.xml")))
    for name in (main, "word/footnotes.xml", "word/endnotes.xml"):
        if xml := _part(package, name, MAX_BYTES):
            ElementTree.fromstring(xml, ElementTree.XMLParser(target=body))
    return body.paragraphs


def _fields(package: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    for field in _tree(package, "docProps/core.xml"):
        if name := _CORE_FIELDS.get(_local(field.tag)):
            yield name, field.text or ""
    for field in _tree(package, "docProps/custom.xml"):
        yield field.get("name", ""), "".join(field.itertext())


def _heading_styles(styles: ElementTree.Element) -> dict[str, int]:
    """By style id. Word translates the ids, but not the names, of its own styles."""
    levels: dict[str, int] = {}
    for style in styles.iterfind("{*}style"):
        settings = {_local(it.tag): _attribute(it.attrib, "val") for it in style.iter()}
        level = _level_by_name(settings.get("name", ""))
        if level is None and "outlineLvl" in settings:
            level = _OUTLINE_LEVELS.get(settings["outlineLvl"])
        elif level is None:
            level = levels.get(settings.get("basedOn", "")) or None  # a subtitle is no title
        if level is not None:
            levels[_attribute(style.attrib, "styleId")] = level
    return levels


def _level_by_name(name: str) -> int | None:
    style = _HEADING_STYLE.fullmatch(name)
    return int(style[1] or 0) if style else None


def _tree(package: zipfile.ZipFile, name: str) -> ElementTree.Element:
    return ElementTree.fromstring(_part(package, name, _MAX_SMALL_PART) or "<absent/>")


def _part(package: zipfile.ZipFile, name: str, limit: int) -> bytes:
    if name not in package.namelist():
        return b""
    member = package.getinfo(name)
    if member.flag_bits & 1 or member.compress_type > zipfile.ZIP_DEFLATED:
        raise UnreadableError("a Word document in an encrypted or unusual zip")
    limit = min(limit, max(_MAX_SMALL_PART, member.compress_size * _MAX_EXPANSION))
    if member.file_size > limit:
        raise UnreadableError(f"its {name} expands to more than {limit // 1_000_000} MB")
    with package.open(member) as stream:
        xml = stream.read(member.file_size)  # a size bounds the inflating, even if it is a lie
    if b"<!ENTITY" in xml:
        raise UnreadableError(f"its {name} declares XML entities, which Word never does")
    return xml


def _local(name: str) -> str:
    """Without the namespace, which differs between the Transitional and Strict formats."""
    return name.rpartition("}")[2]


def _attribute(attributes: Mapping[str, str], name: str) -> str:
    return next((value for key, value in attributes.items() if _local(key) == name), "")


class _Body:
    """Takes the parser's events, so that no tree is built. A table's row is one paragraph."""

    def __init__(self, styles: Mapping[str, int]) -> None:
        self.paragraphs = Paragraphs()
        self._styles = styles
        self._level: int | None = None
        self._open = [""]
        self._superseded = self._rows = 0
        self._cell_begun = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name, parent = _local(tag), self._open[-1]
        self._open.append(name)
        if self._superseded or name in _SUPERSEDED:
            self._superseded += 1
        elif parent == "r" and name in _CHARACTERS:
            self.paragraphs.write(_CHARACTERS[name])
        elif name == "p":
            self.paragraphs.separate("\n" if self._cell_begun or not self._rows else " | ")
            self._level, self._cell_begun = None, True
        elif name == "pStyle":
            style = _attribute(attributes, "val")
            self._level = self._styles.get(style, _level_by_name(style))
        elif name == "outlineLvl":
            self._level = _OUTLINE_LEVELS.get(_attribute(attributes, "val"))
        elif name == "tr":
            self._rows += 1
        elif name == "tc":
            self._cell_begun = False

    def end(self, tag: str) -> None:
        name = self._open.pop()
        if self._superseded:
            self._superseded -= 1
        elif name == "tr":
            self._rows -= 1
            self.paragraphs.end()
        elif name == "p" and not self._rows:
            self.paragraphs.end(self._level)

    def data(self, text: str) -> None:
        if self._open[-1] == "t" and not self._superseded:
            self.paragraphs.write(text)
