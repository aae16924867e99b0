"""Files, folders and notes that are private as a whole."""

import re
from pathlib import Path

from recall.records import Document

FOLDER_MARKER = ".private"
REASON = "marked private"

_KEY_FILE = re.compile(
    r"(?:.*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)|.*\.env\..*"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)\w*|(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini))?)",
    re.IGNORECASE,
)
_MARKS = {
    "private": {"true", "yes", "y", "on", "1"},
    "sensitivity": {"private", "confidential", "secret"},
}
_LOOSE_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n((?:.+\n?){1,100})")


def is_key_file(name: str) -> bool:
    return bool(_KEY_FILE.fullmatch(name))


def is_in_private_folder(path: str) -> bool:
    return any((folder / FOLDER_MARKER).exists() for folder in (Path(path), *Path(path).parents))


def is_private(document: Document) -> bool:
    """Front matter counts even where it was read as text: in a .txt file, or never closed."""
    fields = [(key, value) for key in _MARKS for value in document.properties.get(key, ())]
    if document.drawers and (loose := _LOOSE_FRONT_MATTER.match(document.drawers[0].text)):
        fields += re.findall(r"^(private|sensitivity):(.*)", loose[1].lower(), re.MULTILINE)
    return any(
        not _MARKS[key].isdisjoint(re.findall(r"\w+", value.lower())[:1]) for key, value in fields
    )
