"""Obsidian canvases: each card as Markdown under its group's label, then the labelled arrows."""

from dataclasses import dataclass, replace
from typing import Any

from recall.errors import UnreadableError
from recall.ingest.chunking import cut_text
from recall.ingest.readers.documents import extracted, headed
from recall.ingest.readers.documents.signatures import true_suffix
from recall.ingest.readers.markdown import read_markdown
from recall.ingest.readers.protocol import File
from recall.types import TRAIL_SEPARATOR, Document, Drawer

_MAX_GROUPS = 100  # that lend their label to cards: each card is compared with each of them


@dataclass(frozen=True, slots=True)
class _Node:
    id: str
    type: str
    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def name(self) -> str:
        return self.text[: headed.MAX_NAME].strip().partition("\n")[0].lstrip("# ")

    def holds(self, other: "_Node") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom


def recognises(file: File) -> bool:
    return true_suffix(file) == ".canvas"


def read(file: File) -> list[Document]:
    canvas = extracted.json_object(file, "canvas")
    try:
        nodes = [_node(node) for node in canvas.get("nodes", ())]
        edges = [edge for edge in canvas.get("edges", ()) if edge.get("label")]
    except (AttributeError, TypeError, ValueError):
        raise UnreadableError("a damaged canvas: its nodes are not as Obsidian's") from None
    texts = extracted.scrubbed(
        file, [*(it.text for it in nodes), *(str(it["label"]) for it in edges)]
    )
    nodes = [replace(node, text=text) for node, text in zip(nodes, texts, strict=False)]
    groups = [node for node in nodes if node.type == "group" and node.name]
    innermost_first = sorted(groups[:_MAX_GROUPS], key=lambda group: group.right - group.left)

    drawers: list[Drawer] = []
    tags: list[str] = []
    fields: list[tuple[str, str]] = []
    for node in (node for node in nodes if node.type == "text"):
        card = read_markdown(node.text, "", file.warnings)
        label = next((group.name for group in innermost_first if group.holds(node)), "")
        for drawer in card.drawers:
            trail = TRAIL_SEPARATOR.join(filter(None, (label, drawer.heading)))
            drawers.append(replace(drawer, heading=trail))
        tags += card.tags
        fields += ((key, value) for key, values in card.properties.items() for value in values)

    names = {node.id: node.name for node in nodes}
    labels = [group.text for group in groups]
    for edge, label in zip(edges, texts[len(nodes) :], strict=True):
        start, end = (names.get(str(edge.get(side)), "") for side in ("fromNode", "toNode"))
        labels.append(" → ".join(filter(None, (start, label, end))))
    drawers += cut_text("\n\n".join(labels))
    note = headed.note(file, extracted.unnumbered(drawers), {})
    return [replace(note, tags=tags, properties=headed.collect(fields))]


def _node(node: dict[str, Any]) -> _Node:
    text = node.get("text") or node.get("label") or node.get("file") or node.get("url") or ""
    x, y, width, height = (float(node.get(key, 0)) for key in ("x", "y", "width", "height"))
    return _Node(str(node.get("id")), node.get("type", ""), str(text), x, y, x + width, y + height)
