"""Hits and their sources as the page shows them.

A source is put together from its drawers and never read from its file, which may hold private spans
and secrets that the index does not.
"""

import os
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from recall.ingest.readers.properties import front_matter
from recall.search import excerpt
from recall.search.query import Query
from recall.serve.web.markdown import Marking, lines_to_html, to_html
from recall.text import markup
from recall.text.context import trail
from recall.types import Hit, Passage

_EXCERPT_CHARACTERS = 130  # what a card's three lines hold, so that a match is never below them
_MARKDOWN = (".md", ".markdown", ".mdown", ".mdx", ".qmd", ".rmd", ".canvas")


def highlighted(text: str, query: Query | None) -> str:
    """The text as HTML, with the query's matches marked."""
    edges = [edge for span in excerpt.matches(text, query) for edge in span] if query else []
    pieces = (escape(text[start:end]) for start, end in pairwise([0, *edges, len(text)]))
    return "".join(f"<mark>{it}</mark>" if at % 2 else it for at, it in enumerate(pieces))


def card(hit: Hit, query: Query | None) -> dict[str, Any]:
    """A hit for a list: its fields, with HTML for its caption and an excerpt."""
    text = markup.prose(markup.link_labels(hit.text)) if _is_markdown(hit) else hit.text
    text = " ".join((text or hit.text).split())
    if query:
        text = excerpt.excerpt(text, query, _EXCERPT_CHARACTERS)
    return hit.to_json() | {
        "caption": highlighted(trail(name_of(hit), hit.heading if query else ""), query),
        "excerpt": highlighted(text[: 2 * _EXCERPT_CHARACTERS], query),
    }


def name_of(hit: Hit) -> str:
    """Most transcripts and records have no title, and their files' names say nothing."""
    untitled = f"{hit.kind.capitalize()} in {hit.wing}" if os.path.isabs(hit.source) else hit.source
    return hit.title or untitled


def obsidian_link(hit: Hit) -> str | None:
    folders = Path(hit.source).parents if os.path.isabs(hit.source) else ()
    if hit.kind == "note" and any(os.path.isdir(it / ".obsidian") for it in folders):
        return f"obsidian://open?path={quote(hit.source, safe='')}"
    return None


def parts(passage: Passage, query: Query | None) -> Iterator[dict[str, Any]]:
    """Each turn of a conversation or page of a PDF; any other source is one part."""
    for _, run in groupby(passage.drawers, lambda it: (it.turn, it.page)):
        drawers = list(run)
        first = drawers[0]
        text, hit_lines = _joined(drawers, passage.hit)
        marking = Marking(
            lambda text: highlighted(text, query),
            lambda name: "/?" + urlencode({"q": name, "wing": passage.hit.wing}),
            hit_lines,
        )
        if _is_markdown(first):
            form, html = "markdown", _note(text, marking)
        else:
            form = "code" if first.kind == "code" or first.speaker == "tool" else "plain"
            html = f"<pre>{lines_to_html(text, marking)}</pre>"
        fields = {"speaker": first.speaker, "date": first.date, "page": first.page}
        yield fields | {"line": first.line_start, "form": form, "html": html}


def _is_markdown(hit: Hit) -> bool:
    if hit.kind == "conversation":
        return hit.speaker != "tool"
    is_file = os.path.isabs(hit.source)
    return hit.kind != "code" and (not is_file or hit.source.lower().endswith(_MARKDOWN))


def _joined(drawers: Sequence[Hit], hit: Hit) -> tuple[str, range]:
    """The text that the drawers were cut from, and the hit's lines in it."""
    pieces: list[str] = []
    line, hit_lines = 0, range(0)
    for before, drawer in zip([None, *drawers], drawers, strict=False):
        gap = _gap(before, drawer, hit) if before else ""
        start = line + gap.count("\n")
        line = start + drawer.text.count("\n")
        if drawer.id == hit.id:
            hit_lines = range(start, line + 1)
        pieces += gap, drawer.text
    return "".join(pieces), hit_lines


def _gap(before: Hit, after: Hit, hit: Hit) -> str:
    """The white space that a cut dropped."""
    if before.line_end is None or after.line_start is None:
        in_table = before.text.endswith("|") and after.text.startswith("|")
        return "\n" if in_table or after.speaker == "tool" else "\n\n"
    if lines := after.line_start - before.line_end:
        return "\n" * lines
    # Within a long line, the hit becomes a paragraph of its own, so that it can be pointed at.
    return "\n\n" if hit.id in (before.id, after.id) and hit.kind != "code" else " "


def _note(text: str, marking: Marking) -> str:
    fields, start = front_matter(text, [])
    skipped = text.count("\n", 0, start)
    rows = "".join(
        f"<dt>{escape(name)}</dt><dd>{marking.highlight(', '.join(values))}</dd>"
        for name, values in fields.items()
        if values
    )
    is_hit = marking.hit and marking.hit.start < skipped
    classes = "properties hit" if is_hit else "properties"
    properties = f'<dl class="{classes}">{rows}</dl>' if rows else ""
    return properties + to_html("\n" * skipped + text[start:], marking)
