"""Markdown notes, as Obsidian, Logseq and plain editors keep them."""

import re
from dataclasses import replace
from urllib.parse import unquote

from recall.ingest.chunking import Section, cut_sections
from recall.ingest.readers import properties as props
from recall.ingest.readers.outline import Outline, outline
from recall.ingest.readers.protocol import File
from recall.text import markup
from recall.types import Document, Drawer

_SHOWN_KEYS = {"title", "alias", "aliases", "tag", "tags", "excalidraw-plugin", *props.DATE_KEYS}
_BLOCK_TAGS = re.compile(r"^[ \t-]*tags:: (.*)", re.MULTILINE | re.IGNORECASE)
_DRAWING = re.compile(r"^(?:%%\n)?#+ Drawing$", re.MULTILINE)
_MAX_TITLE = 200  # the title and aliases are repeated with each drawer
_MAX_ALIASES = 20


def recognises(file: File) -> bool:
    return file.suffix in (".md", ".markdown", ".mdown", ".mdx", ".qmd", ".rmd")


def read(file: File) -> list[Document]:
    return [read_markdown(file.text(), file.stem, file.warnings)]


def read_markdown(text: str, path: str, warnings: list[str]) -> Document:
    """`path` is the note's path within its vault, without the suffix; it may be empty."""
    front, start = props.front_matter(text, warnings)
    drawing = _DRAWING.search(text) if "excalidraw-plugin" in front else None
    end = drawing.start() if drawing else len(text)
    structure = outline(text, start, end)
    properties = props.page_properties(text[start:end]) | front

    drawers = _with_content(cut_sections(text, structure.sections, structure.blocks))
    # Front matter is a drawer if it says more than a hit's own fields do.
    if start and (not drawers or any(front[key] for key in front.keys() - _SHOWN_KEYS)):
        drawers = [
            replace(it, aside=bool(drawers)) for it in cut_sections(text, [Section(0, start)])
        ] + drawers

    name = note_name(path)
    stated = map(markup.link_labels, properties.get("title", ()))
    title = next(filter(None, [*stated, _sole_heading(text, start, structure), name]), "")
    aliases = [name, *props.listed(properties, "aliases", "alias")][:_MAX_ALIASES]
    tags = [*props.listed(properties, "tags", "tag"), *structure.tags]
    if "::" in text:
        tags += (tag for line in _BLOCK_TAGS.findall(text) for tag in props.items(line))
    return Document(
        title=title[:_MAX_TITLE],
        drawers=drawers,
        date=props.date_of(properties, path, warnings),
        aliases=[
            alias[:_MAX_TITLE] for alias in dict.fromkeys(aliases) if alias and alias != title
        ],
        tags=[tag for written in tags for tag in written.split(" #")],
        properties=properties,
    )


def note_name(path: str) -> str:
    """A note's name as its app shows it. Logseq escapes the slash of a namespace."""
    return unquote(path.rpartition("/")[2]).replace("___", "/").removesuffix(".excalidraw")


def _with_content(drawers: list[Drawer]) -> list[Drawer]:
    return [drawer for drawer in drawers if markup.searchable(drawer.text).strip(" \t\n-")]


def _sole_heading(text: str, start: int, structure: Outline) -> str:
    """A top heading is the title if it opens the note and is the only one."""
    top = [heading for heading in structure.headings if heading.level == 1]
    if len(top) == 1 and top[0] is structure.headings[0] and not top[0].depth:
        return "" if markup.prose(text[start : top[0].start]) else top[0].text
    return ""
