"""Files that no conversation reader took, refused with a reason so that none is stored whole."""

from typing import NoReturn

from recall.errors import UnreadableError
from recall.ingest.readers.conversations import slack
from recall.ingest.readers.protocol import File

UNKNOWN_LAYOUT = "not a known transcript or export layout"

_SUFFIXES = (".json", ".jsonl", ".jsonl.zst", ".zip")
_SIDE_FILES = frozenset(
    (
        *slack.LISTS,
        *("integration_logs.json", "canvases.json", "projects.json", "memories.json"),
        *("chat.html", "user.json", "export_manifest.json", "shared_conversations.json"),
        *("message_feedback.json", "model_comparisons.json"),
    )
)
_MARKS_OF_AN_EXPORT = ("conversations.json", "conversations-000.json", "channels.json")


def recognises(file: File) -> bool:
    return file.path.name.lower().endswith(_SUFFIXES) or _is_side_file(file)


def read(file: File) -> NoReturn:
    if _is_side_file(file):
        raise UnreadableError("a side file of a chat export, whose messages are in other files")
    raise UnreadableError(UNKNOWN_LAYOUT)


def _is_side_file(file: File) -> bool:
    return file.path.name.lower() in _SIDE_FILES and any(
        file.path.with_name(name).exists() for name in _MARKS_OF_AN_EXPORT
    )
