"""Jupyter notebooks, read as the Markdown that their cells add up to."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from recall.errors import UnreadableError
from recall.ingest.readers.documents import extracted, headed
from recall.ingest.readers.documents.signatures import true_suffix
from recall.ingest.readers.markdown import read_markdown
from recall.ingest.readers.protocol import File
from recall.types import Document

MAX_OUTPUT = 1_000  # characters of each cell's output; the rest is mostly logs and tables

_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


def recognises(file: File) -> bool:
    return true_suffix(file) == ".ipynb"


def read(file: File) -> list[Document]:
    notebook = extracted.json_object(file, "notebook")
    if "worksheets" in notebook:
        raise UnreadableError("a notebook older than format 4: save it again with Jupyter")
    try:
        parts = [part for cell in notebook.get("cells", ()) for part in _parts(cell)]
        fields = list(_fields(notebook.get("metadata", {})))
    except (AttributeError, KeyError, TypeError):
        raise UnreadableError("a damaged notebook: its cells are not as Jupyter's") from None
    texts = extracted.scrubbed(file, (text for _, text in parts))
    blocks = [_block(kind, text) for (kind, _), text in zip(parts, texts, strict=True)]
    note = read_markdown("\n\n".join(filter(None, blocks)), file.stem, file.warnings)
    properties = extracted.properties(file, fields)
    return [
        replace(
            note,
            title=properties.get("title", [note.title])[0][: headed.MAX_NAME],
            drawers=extracted.unnumbered(note.drawers),
            tags=[*note.tags, *properties.get("tags", ())],
            properties={**properties, **note.properties},
        )
    ]


def _parts(cell: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield cell["cell_type"], "".join(cell.get("source", ""))
    yield "output", _COLOURS.sub("", "\n".join(map(_output, cell.get("outputs", ()))))


def _output(output: dict[str, Any]) -> str:
    if "ename" in output:
        return f"{output['ename']}: {output.get('evalue', '')}"
    data = output.get("data", {})
    if any(kind.startswith("image/") for kind in data):
        return ""  # its text only says that there is a figure
    return "".join(output.get("text") or data.get("text/markdown") or data.get("text/plain", ""))


def _block(kind: str, text: str) -> str:
    if kind == "output":
        text = text.strip("\n")[:MAX_OUTPUT]  # once scrubbed: half a secret would not be known
    if not text.strip():
        return ""
    if kind not in ("code", "output"):
        return text
    fence = "`" + max(["``", *re.findall("`+", text)], key=len)
    return f"{fence}\n{text.rstrip()}\n{fence}"


def _fields(metadata: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The author's own fields. What tools keep here, they keep in objects."""
    for name, given in metadata.items():
        for value in given if isinstance(given, list) else [given]:
            if isinstance(value, str | int | float):
                yield name, str(value).lower() if isinstance(value, bool) else str(value)
