"""Files, folders and notes that are private as a whole."""

import os
import re

from recall.types import Document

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
_LOOSE_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n((?:(?!---).*\n?){1,100})")
_QUOTED_FIELD = re.compile(r"^[ \d\t→|]{0,12}(private|sensitivity):+(.*)", re.MULTILINE)


def is_key_file(name: str) -> bool:
    return bool(_KEY_FILE.fullmatch(name))


def is_in_private_folder(path: str) -> bool:
    while not os.access(os.path.join(path, FOLDER_MARKER), os.F_OK):
        path, below = os.path.split(path)
        if not below:
            return False
    return True


def quotes_private_note(text: str) -> bool:
    """For a tool's output, where the note's lines may be numbered."""
    return _is_marked(_QUOTED_FIELD.findall(text.lower()))


def is_private(document: Document) -> bool:
    """Front matter counts even where it was read as text: in a .txt file, or never closed."""
    fields = [(key, value) for key in _MARKS for value in document.properties.get(key, ())]
    if document.drawers and (loose := _LOOSE_FRONT_MATTER.match(document.drawers[0].text)):
        fields += re.findall(r"^(private|sensitivity):(.*)", loose[1].lower(), re.MULTILINE)
    return _is_marked(fields)


def _is_marked(fields: list[tuple[str, str]]) -> bool:
    return any(_MARKS[key].intersection(re.findall(r"\w+", it.lower())[:1]) for key, it in fields)
