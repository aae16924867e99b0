"""From a text and its headings to a note: what the formats with headings have in common."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from recall.ingest.chunking import Section
from recall.ingest.readers import properties as props
from recall.ingest.readers.markdown import note_name
from recall.ingest.readers.protocol import File
from recall.types import TRAIL_SEPARATOR, Document, Drawer

# Titles, aliases and headings are repeated with each drawer.
MAX_NAME = 200
MAX_TRAIL = 6
_MAX_ALIASES = 20


class Heading(NamedTuple):
    """`start` and `end` are offsets. One without text only ends those at its level and below."""

    level: int
    start: int
    end: int
    text: str


def sections(text: str, headings: Sequence[Heading]) -> Iterator[Section]:
    for trail, run in groupby(_sections(text, headings), key=lambda section: section.heading):
        same = list(run)
        yield Section(same[0].start, same[-1].end, trail)


def sole_heading(headings: Sequence[Heading]) -> str:
    """The first heading is the title if all the others are below it."""
    if headings and all(other.level > headings[0].level for other in headings[1:]):
        return headings[0].text
    return ""


def note(
    file: File, drawers: Sequence[Drawer], properties: props.Properties, heading: str = ""
) -> Document:
    """`heading` is the title if the properties state none."""
    name = note_name(file.stem)
    title = next(filter(None, [*properties.get("title", ()), heading]), name)[:MAX_NAME]
    aliases = [name, *props.listed(properties, "aliases", "alias")][:_MAX_ALIASES]
    # A document copied from another keeps its day of creation, so its name is the better guide.
    stated = {key: values for key, values in properties.items() if key != "created"}
    created = {"created": properties.get("created", [])}
    return Document(
        title=title,
        drawers=drawers,
        date=props.date_of(stated, file.stem, file.warnings)
        or props.date_of(created, "", file.warnings),
        aliases=[alias[:MAX_NAME] for alias in dict.fromkeys(aliases) if alias != title],
        tags=props.listed(properties, "tags", "keywords"),
        properties=properties,
    )


def collect(fields: Sequence[tuple[str, str]]) -> props.Properties:
    """Named values as properties, without the blank and the repeated."""
    properties: props.Properties = {}
    for name, value in dict.fromkeys(fields):
        if value := " ".join(value.split()):
            properties.setdefault("-".join(name.lower().replace("_", " ").split()), []).append(
                value
            )
    return properties


def _sections(text: str, headings: Sequence[Heading]) -> Iterator[Section]:
    start = body = 0
    trail: list[Heading] = []
    for heading in headings:
        if text[body : heading.start].strip():  # otherwise the bare heading stays with this one
            yield Section(start, heading.start, _joined(trail))
            start = heading.start
        while trail and trail[-1].level >= heading.level:
            trail.pop()
        trail.append(heading)
        body = heading.end
    yield Section(start, len(text), _joined(trail))


def _joined(trail: list[Heading]) -> str:
    return TRAIL_SEPARATOR.join(it.text[:MAX_NAME] for it in trail[-MAX_TRAIL:] if it.text)
