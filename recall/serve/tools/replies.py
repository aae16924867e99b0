"""Replies that are small, and complete in both forms: some hosts read only one of them."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from mcp.types import CallToolResult, TextContent

from recall.types import TOP_K, Passage, Results

# A default reply stays under 2,500 tokens. In JSON, of any script, a token is 3 bytes or more.
DEFAULT_BYTES = 7200
MOST_BYTES = 24_000  # hosts cut a reply at about 10,000 tokens, without a word
_LONGEST_EXCERPT, _SHORTEST_EXCERPT = 400, 60
_LONGEST_HEADING = 80


def reply(data: dict[str, Any], text: str | None = None) -> CallToolResult:
    data = _without_nulls(data)
    # Still the same JSON, in which recalled text cannot close an element that a host puts it in.
    text = text or _compact(data).replace("</", "<\\/")
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=data)


def listing(name: str, items: Iterable[Any]) -> CallToolResult:
    return reply(cut({name: [item.to_json() for item in items]}, [name], DEFAULT_BYTES))


def cut(data: dict[str, Any], names: Iterable[str], room: int) -> dict[str, Any]:
    """Keeps as much of the start of each named list as its share of the room holds."""
    names = [name for name in names if data[name]]
    for name in names:
        kept: list[Any] = []
        left = room // len(names)
        for item in data[name]:
            if (left := left - _size(item)) < 0 and kept:
                note = f"`{name}` shows {len(kept)} of {len(data[name])}."
                data = data | {name: kept, "notes": [*data.get("notes", ()), note]}
                break
            kept.append(item)
    return data


def excerpts(results: Results, top_k: int) -> dict[str, Any]:
    """Each hit's text is cut to its share of what the other fields leave."""
    from recall.search.excerpt import excerpt
    from recall.search.query import Query

    data, query = replace(results, hits=()).to_json(), Query.parse(results.query)
    room = min(MOST_BYTES, DEFAULT_BYTES * max(top_k, TOP_K) // TOP_K)
    data = cut(data, ["facts"] if results.facts else [], room // 4)
    for hit in results:
        heading = hit.heading[-_LONGEST_HEADING:]
        data["results"].append(_without_nulls(hit.to_json()) | {"text": "", "heading": heading})
    share = (room - _size(data)) // max(1, len(results))
    for shown, hit in zip(data["results"], results, strict=True):
        width = share * len(hit.text) // _size(hit.text)
        shown["text"] = excerpt(
            hit.text, query, max(_SHORTEST_EXCERPT, min(width, _LONGEST_EXCERPT))
        )
    return data


def surroundings(passage: Passage) -> dict[str, Any]:
    """As many drawers around the hit as fit, each with only the fields in which it differs."""
    hit, middle = passage.hit.to_json(), passage.drawers.index(passage.hit)
    kept, size = {}, 0
    for at in sorted(range(len(passage.drawers)), key=lambda at: abs(at - middle)):
        fields = passage.drawers[at].to_json().items()
        own = {name: it for name, it in fields if name in ("id", "text") or it != hit[name]}
        if (size := size + _size(own)) > MOST_BYTES:
            break
        kept[at] = own
    is_cut = len(kept) < len(passage.drawers)
    notes = ["Cut for size: show the first or last id to read on."] if is_cut else []
    return {**hit, "drawers": [kept[at] for at in sorted(kept)], "notes": notes}


def _size(data: Any) -> int:
    return len(_compact(data).encode())


def _compact(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _without_nulls(data: Any) -> Any:
    if isinstance(data, dict):
        return {name: _without_nulls(value) for name, value in data.items() if value is not None}
    return list(map(_without_nulls, data)) if isinstance(data, list | tuple) else data
