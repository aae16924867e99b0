"""A drawer in its context: what the keyword index and the models are given for it."""

from recall.text import markup
from recall.types import TRAIL_SEPARATOR, Document, Drawer


def keyword_text(document: Document, drawer: Drawer, *, first: bool) -> str:
    """Every drawer carries its source's names; the first also carries its tags and properties."""
    parts = [trail(document.title, drawer.heading), *document.aliases, drawer.speaker or ""]
    if first:
        parts += document.tags
        for values in document.properties.values():
            parts += (value for value in values if value not in drawer.text)
    return "\n".join([*parts, markup.searchable(drawer.text)])


def model_input(title: str, heading: str, speaker: str | None, text: str) -> str:
    """Vectors are keyed by this text, so it holds nothing that changes when a note is moved."""
    body = markup.prose(text) or text
    return f"{trail(title, heading)}\n{f'{speaker}: ' if speaker else ''}{body}".strip()


def trail(title: str, heading: str) -> str:
    """The title and the heading trail, without saying the title twice."""
    if heading == title or heading.startswith(title + TRAIL_SEPARATOR):
        return heading
    return TRAIL_SEPARATOR.join(filter(None, (title, heading)))
