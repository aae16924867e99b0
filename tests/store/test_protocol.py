"""The contract of a store, held against the index, a replica, and a replica on shards."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

from recall import Recall, Turn
from recall.errors import NotFoundError, UsageError

SAMPLE = Path(__file__).parents[2] / "benchmarks" / "sample"
MANUAL = """---
tags: [garden/tools]
aliases: [Shed inventory]
status: draft, shared
---
# Tools

## Spade

The spade hangs on the left; call oil_blade() before digging.

## Hose

To be or not to be watered ?! The hose leaks at the tap.
"""


@pytest.fixture(scope="module")
def index(tmp_path_factory, shared_model):
    with Recall(tmp_path_factory.mktemp("home"), embedder=shared_model) as memory:
        memory.ingest(SAMPLE)
        memory.add_document("C:/shed/[old] tools.md", MANUAL, wing="shed", date="2023-04-05")
        turns = [
            Turn("Ana Silva", "Where did you park the bicycle?"),
            Turn("Ben", "Behind the station."),
            Turn("Ana Costa", "I thought so. My boiler broke again."),
            Turn("Ben", "Call the plumber on Monday."),
        ]
        memory.add_conversation("chat", turns, wing="chats", date=datetime(2024, 5, 8))
        earlier = memory.remember("The choir meets in Lisbon.").record
        memory.remember("The choir meets in Braga.", replaces=earlier.id)
        yield memory


@pytest.fixture(scope="module", params=[None, 0, 3], ids=["index", "one server", "three shards"])
def store(request, index, tmp_path_factory, shared_model):
    if request.param is None:
        yield index
        return
    (place := request.getfixturevalue("new_place")(request.param)).push(index)
    with Recall(tmp_path_factory.mktemp("empty"), remote=place.url(), embedder=shared_model) as it:
        yield it


@pytest.mark.parametrize(
    ("query", "options", "first"),
    [
        ("where is the bicycle parked?", {"wing": "chats"}, "bicycle"),
        ("what did Ben say about the plumber in May 2024", {}, "plumber"),
        ("watering equipment that drips", {"mode": "semantic"}, "hose"),
        ("oil_blade", {"mode": "lexical"}, "spade"),
        ("Shed inventory", {}, "spade"),
        ("Shed inventroy", {}, "spade"),
        ("plumbre", {"mode": "lexical"}, "plumber"),
        ('"to be or not to be" tap', {}, "hose"),
        ('"?!" leak', {}, "hose"),
        ('"Shed inventory"', {}, "aliases"),
        ("leak", {"tag": "garden"}, "hose"),
        ("leak", {"tag": "garden/tools", "where": {"status": "shared"}}, "hose"),
        ("leak", {"path": "shed/[[]o[k-m]d] t?ols.*"}, "hose"),
        ("leak", {"since": "2023-04", "until": "2023-04"}, "hose"),
        ("boiler", {"speaker": "ana"}, "boiler"),
        ("boiler", {"speaker": ["Ana Silva", "nobody"]}, "bicycle"),
        ("boiler", {"kind": "conversation", "per_source": 1}, "boiler"),
        ("boiler", {"prefer": "chats", "room": ["general"]}, "boiler"),
        ("Lisbon", {"kind": "history"}, "Lisbon"),
    ],
)
def test_a_search_gives_what_the_index_gives(store, index, query, options, first):
    found, expected = (it.search(query, explain=True, **options) for it in (store, index))

    assert first in found[0].text
    assert (found.weak, found.notes) == (expected.weak, expected.notes)
    for hit, other in zip(found, expected, strict=True):
        assert hit.explain == pytest.approx(other.explain, abs=2e-3)
        assert replace(hit, score=other.score, explain=other.explain) == other


@pytest.mark.parametrize(
    ("query", "options"),
    [
        ('"hose spade"', {}),
        ("leak", {"tag": "gard"}),
        ("leak", {"path": "she"}),
        ("leak", {"agent": "codex"}),
        ("leak", {"until": "1999"}),
        ("Lisbon", {"mode": "lexical", "kind": None, "wing": "default"}),
        ("zzzyx'); --%s", {"mode": "lexical"}),
        ("leak", {"room": "a\0b'%s", "path": "(\\", "tag": "\0"}),
    ],
)
def test_what_is_not_there_is_not_found(store, query, options):
    assert not store.search(query, **options)


def test_a_page_is_full_if_there_is_enough(store):
    assert len(store.search("bread", top_k=1000, per_source=0)) == store.status().drawers - 1


def test_a_drawer_is_shown_with_its_own_source_only(store, index):
    hit = store.search("Behind the station", mode="lexical")[0]

    assert [it.turn for it in store.show(hit.id).drawers] == [0, 1, 2]
    assert [it.turn for it in store.show(hit.id, neighbors=0).drawers] == [1]
    assert store.show(hit.id, neighbors=10**30) == index.show(hit.id, source=True)
    assert store.show(hit.id, source=True) == index.show(hit.id, source=True)
    with pytest.raises(NotFoundError):
        store.show("0" * 16)


def test_it_knows_its_wings_and_model(store, index):
    found, expected = store.status(), index.status()

    for name in ("wings", "model", "sources", "drawers", "embedded"):
        assert getattr(found, name) == getattr(expected, name)
    with pytest.raises(UsageError, match="nearest is 'shed'"):
        store.search("leak", wing="shad")


def test_a_pack_is_the_same(store, index):
    found, expected = (it.context("the leaking hose", budget=300) for it in (store, index))

    assert [it.id for it in found.hits] == [it.id for it in expected.hits] != []
