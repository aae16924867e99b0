"""What a passage is tied to: passages like it, its note's links, and rooms of other wings."""

from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

from recall.context import repeats
from recall.context.linking import Backlink, Link, Links
from recall.errors import UsageError
from recall.library import Library
from recall.search import confidence
from recall.text import context
from recall.text.quoting import without_phrases
from recall.types import TOP_K, Hit

MOST_BACKLINKS = 200
MOST_TUNNELS = 5
SAME_TOPIC = 0.22  # a cosine's lead over chance; unrelated vaults' nearest seldom reach it

_TUNNEL_DEPTH = 50
# These read a query as a question: whom it asks about, and when.
_NOT_FOR_PASSAGES = ("date", "first_person", "opening", "reply", "speaker", "spelling")


@dataclass(frozen=True)
class Tunnel:
    """A room of another wing, with how many of its sources are on the topic, and the nearest."""

    wing: str
    room: str
    sources: int
    nearest: Hit


@dataclass(frozen=True)
class Related:
    hit: Hit
    similar: tuple[Hit, ...]
    links: tuple[Link, ...]
    backlinks: tuple[Backlink, ...]
    tunnels: tuple[Tunnel, ...]
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {
            "hit": self.hit.to_json(),
            "similar": [hit.to_json() for hit in self.similar],
            "tunnels": [asdict(it) | {"nearest": it.nearest.to_json()} for it in self.tunnels],
        }


def related(library: Library, id: str, top_k: int = TOP_K) -> Related:
    """Similar passages are one from each other source. Links are those of the whole note."""
    if top_k < 1:
        raise UsageError("top_k must be 1 or more.")
    note = library.show(id, source=True)
    hit, own = note.hit, {it.id for it in note.drawers}
    written = context.model_input(hit.title, hit.heading, None, hit.text)
    topic = without_phrases(written) or hit.id
    found = library.search(topic, 2 * top_k + 1, per_source=1, without=_NOT_FOR_PASSAGES)
    similar = islice(repeats.distinct(it for it in found if it.id not in own), top_k)
    notes = list(found.notes)
    with library.lock:
        if library.remote:
            notes.append("A replica keeps no links, so none are shown.")
            links, backlinks = [], []
        else:
            graph = Links(library)
            links = graph.out_of(note.drawers)
            backlinks = list(islice(graph.into(hit), MOST_BACKLINKS + 1))
    if len(backlinks) > MOST_BACKLINKS:
        notes.append(f"Only the first {MOST_BACKLINKS} backlinks are shown.")
    tunnels = _tunnels(library, topic, hit.wing)
    return Related(
        hit, tuple(similar), tuple(links), tuple(backlinks[:MOST_BACKLINKS]), tunnels, notes
    )


def _tunnels(library: Library, topic: str, wing: str) -> tuple[Tunnel, ...]:
    """By meaning alone: a cosine says how near two texts are, and not just which is the nearest."""
    others = {it.name: it.drawers for it in library.visible_wings() if it.name != wing}
    if not others:
        return ()
    least = confidence.chance_cosine(sum(others.values())) + SAME_TOPIC
    rooms: dict[tuple[str, str], list[Hit]] = {}
    for hit in library.nearest(topic, _TUNNEL_DEPTH, least=least, wing=others):
        rooms.setdefault((hit.wing, hit.room), []).append(hit)
    found = (Tunnel(*place, len(hits), hits[0]) for place, hits in rooms.items())
    return tuple(islice(found, MOST_TUNNELS))
