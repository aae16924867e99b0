"""The files of an unpacked export that hold no messages, or only repeat them."""

from typing import NoReturn

from recall.errors import UnreadableError
from recall.ingest.readers.conversations import slack
from recall.ingest.readers.protocol import File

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
    return file.path.name.lower() in _SIDE_FILES and any(
        file.path.with_name(name).exists() for name in _MARKS_OF_AN_EXPORT
    )


def read(file: File) -> NoReturn:
    raise UnreadableError("a side file of a chat export, whose messages are in other files")
