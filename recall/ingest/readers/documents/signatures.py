"""Telling a format by how the file starts, whatever it is named."""

import re

from recall.ingest.readers import markdown, plain
from recall.ingest.readers.protocol import File

# Each group is named after its format's suffix.
_SIGNATURES = re.compile(
    rb"""(?sx)
      (?P<pdf> %PDF-\d )
    | (?P<docx> (?=PK\x03\x04) .*? PK\x03\x04 .{26} word/ )
    | (?:\xef\xbb\xbf)? \s*+ (?:
        (?P<html> (?i: (?:<\?xml[^>]*+>\s*+)? <(?:!doctype\s+)?html[\s>] ) )
      | \{ \s*+ (?:
          (?P<ipynb> "nbformat" | "cells" \s*:\s* \[ \s*\{ .*? "cell_type" )
        | (?P<canvas> "nodes" \s*:\s* \[ \s*\{
            (?= [^{}]* "type" \s*:\s* "(?:text|file|link|group)" ) (?= [^{}]* "x" \s*: ) )
      )
    )"""
)
_CONTROL_BYTE = re.compile(rb"[\x00-\x08]")


def true_suffix(file: File) -> str:
    """The suffix that its content calls for, or else the one that it has."""
    signature = _SIGNATURES.match(file.head)
    return f".{signature.lastgroup}" if signature and not _is_note(file) else file.suffix


def _is_note(file: File) -> bool:
    """A note may well open by quoting another format."""
    named_as_note = markdown.recognises(file) or plain.recognises(file)
    return named_as_note and not _CONTROL_BYTE.search(file.head)
