"""The plain-text notes that a project keeps without a suffix: README, LICENSE and the like."""

import re

from recall.ingest.chunking import cut_text
from recall.ingest.readers.protocol import File
from recall.types import Document

_NAMES = re.compile(
    r"(?:readme|(?:un)?licen[cs]e|copying|copyright|notice|authors|contributors|contributing"
    r"|maintainers|credits|thanks|changelog|changes|history|news|install|hacking|todo|notes|faq)"
    r"(?:[-_][\w-]+|\.(?:apache|bsd|debian|gpl|lesser|lib|mit))?",
    re.IGNORECASE,
)


def recognises(file: File) -> bool:
    return bool(_NAMES.fullmatch(file.path.name))


def read(file: File) -> list[Document]:
    return [Document(file.path.name, cut_text(file.text()))]
