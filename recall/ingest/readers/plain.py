"""Plain text."""

from recall.ingest.chunking import cut_text
from recall.ingest.readers.markdown import note_name
from recall.ingest.readers.properties import date_of
from recall.ingest.readers.protocol import File
from recall.types import Document


def recognises(file: File) -> bool:
    return file.suffix in (".txt", ".text")


def read(file: File) -> list[Document]:
    date = date_of({}, file.stem, file.warnings)
    return [Document(note_name(file.stem), cut_text(file.text()), date=date)]
