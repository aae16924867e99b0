"""What sources are looked up by, in the forms that filters and queries are brought into too."""

import re
import zlib
from collections.abc import Iterator
from functools import lru_cache

from recall.text import analyzer, links
from recall.types import Document

TAG, NAME, NAME_REVERSED, LINK = "tag", "name", "eman", "link"
FIRST_NAME_SHIFT = 32
_LONGEST_VALUE = 200


def of(document: Document) -> Iterator[tuple[str, str]]:
    yield from ((TAG, value_form(tag)) for tag in document.tags)
    for name in (" ".join(analyzer.tokens(it)) for it in (document.title, *document.aliases)):
        if name:
            yield NAME, name
            yield NAME_REVERSED, name[::-1]
    for key, values in document.properties.items():
        for value in values:
            if len(value) <= _LONGEST_VALUE:  # whole, and as a list with commas
                yield from ((key_form(key), value_form(it)) for it in {value, *value.split(",")})
    if document.kind not in links.WITHOUT_LINKS:
        found = links.find(drawer.text for drawer in document.drawers)
        yield from ((LINK, key) for link in found for key in link.keys)


def key_form(key: str) -> str:
    return "." + re.sub(r"[_ ]", "-", key.strip().lower())


def value_form(value: str) -> str:
    return analyzer.fold(value).strip().lstrip("#[").rstrip("]")


@lru_cache(maxsize=1024)
def speaker_code(speaker: str | None) -> int:
    """The high half stands for the first word of a name, and the low half for all of it."""
    if not speaker:
        return 0
    words = analyzer.tokens(speaker) or [speaker]
    first, whole = (zlib.crc32(" ".join(it).encode()) for it in (words[:1], words))
    return (first >> 1) << FIRST_NAME_SHIFT | whole
