"""Taking secrets and private spans out of a text, before it is cut, stored or embedded."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from recall.ingest.privacy import secrets
from recall.types import Document

MARK = "[redacted]"
# The first branch passes over code spans that hold no tag, or a tag alone.
_PRIVATE_TAG = re.compile(
    r"`(?:</?private>|[^`\n<]*)`|<(/?)private(?:\s[^<>]{0,200})?>", re.IGNORECASE
)


@dataclass
class Scrubber:
    """Call it on each text of one source. `found` then says what it took out, never the values."""

    allowed: Sequence[str] = ()  # patterns of values that only look like secrets
    found: list[str] = field(default_factory=list)
    met_private_span: bool = False

    def __call__(self, text: str) -> str:
        """Every line stays where it was."""
        spans = [
            (start, end, kind)
            for start, end, kind in secrets.find(text)
            if not any(
                text[start:end] == it or fnmatchcase(text[start:end], it) for it in self.allowed
            )
        ]
        private = list(_private_spans(text))
        self.met_private_span |= bool(private)
        kept, done, line = [], 0, 1
        for start, end, kind, mark in sorted(
            [*((*it, MARK) for it in spans), *((*it, "") for it in private)]
        ):
            if start >= done:
                line += text.count("\n", done, start)
                self.found.append(f"{kind} on line {line}" if "\n" in text else kind)
                kept += [text[done:start], mark]
            breaks = text.count("\n", max(start, done), end)
            kept.append("\n" * breaks)
            done, line = max(done, end), line + breaks
        return "".join([*kept, text[done:]])

    def document(self, document: Document) -> Document:
        """For a reader that may not have scrubbed what it read."""
        return replace(
            document,
            title=self(document.title),
            drawers=[
                replace(it, text=self(it.text), heading=self(it.heading)) for it in document.drawers
            ],
            aliases=list(map(self, document.aliases)),
            tags=list(map(self, document.tags)),
            properties={
                key: list(map(self, values)) for key, values in document.properties.items()
            },
        )

    @property
    def summary(self) -> str | None:
        kinds = list(dict.fromkeys(self.found))
        return ", ".join([*kinds[:10], *(["and more"] if kinds[10:] else [])]) or None


def _private_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """A tag in backticks is only mentioned. One that is never closed hides all the rest."""
    depth = start = 0
    for tag in _PRIVATE_TAG.finditer(text) if "<" in text and "private" in text.lower() else ():
        if tag[1] == "":
            start = start if depth else tag.start()
            depth += 1
        elif tag[1] and depth:
            depth -= 1
            if not depth:
                yield start, tag.end(), "private span"
    if depth:
        yield start, len(text), "unclosed private span"
