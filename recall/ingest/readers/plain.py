"""Plain text."""

from recall.ingest.chunking import cut_text
from recall.ingest.readers.markdown import note_name
from recall.ingest.readers.properties import date_of
from recall.records import Document


def read_plain(text: str, path: str) -> Document:
    warnings: list[str] = []
    date = date_of({}, path, warnings)
    return Document(note_name(path), cut_text(text), date=date, warnings=warnings)
