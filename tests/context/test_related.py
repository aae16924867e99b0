import json

import pytest

from recall import Recall


@pytest.fixture
def linked(memory, vault):
    vault.fill(
        {
            "food/Bread.md": "---\naliases: [Loaf]\n---\nBake sourdough bread with rye flour.\n\n"
            "See [[OVEN#Heat|the oven]], [[Ghost]] and [mill](../tools/The%20Mill.md).\n"
            "![[crumb.png]] [gone](./Oven.md) [[Nov 5th, 2020]]\n",
            "tools/Oven.md": "Heat the oven well before baking the bread.\n\nFor a [[loaf]].\n",
            "tools/The Mill.md": "Grinds grain. [Why](../food/Bread.md)\n",
            "old/Bread.md": "An older page of the same name.\n",
            "old/List.md": "[This one](Bread.md), not `[[food/Bread]]`.\n",
            "2020_11_05.md": "A journal's page.\n",
            "pictures/crumb.png": b"\x89PNG",
        }
    )
    memory.ingest(vault)
    return memory.search('"rye flour"')[0].id


def linking(found):
    return sorted((link.title, link.line) for link in found.backlinks)


def test_links_are_followed_by_name_alias_and_path(memory, linked):
    found = memory.related(linked)
    assert [(it.target, it.line, it.state, it.title) for it in found.links] == [
        ("OVEN", 6, "found", "Oven"),
        ("Ghost", 6, "broken", None),
        ("../tools/The Mill.md", 6, "found", "The Mill"),
        ("crumb.png", 7, "not indexed", None),
        ("./Oven.md", 7, "broken", None),
        ("Nov 5th, 2020", 7, "found", "2020_11_05"),
    ]
    assert linking(found) == [("Oven", 3), ("The Mill", 1)]
    assert linking(memory.related(found.links[-1].id)) == [("Bread", 7)]


def test_similar_passages_come_from_other_sources(memory, linked):
    found = memory.related(linked, 3)
    assert len(found.similar) == 3
    assert found.hit.source not in {hit.source for hit in found.similar}
    assert "Oven" in [hit.title for hit in found.similar]


def test_backlinks_follow_edits_and_forgetting(memory, vault, linked, traces):
    vault.write("tools/Oven.md", "No link now.\n")
    assert linking(memory.related(linked)) == [("The Mill", 1)]
    memory.forget(linked)
    assert traces("ghost") == []


def test_tunnels_lead_only_to_rooms_on_the_topic_and_in_sight(memory, home, model):
    memory.add_document("a", "Feed the sourdough starter with rye flour.", wing="home")
    memory.add_document("b", "Our sourdough starter gets rye daily.", wing="cafe", room="bakery")
    memory.add_document("c", "The invoice is due in March.", wing="cafe", room="office")
    start = memory.search("starter", wing="home")[0].id
    (tunnel,) = memory.related(start).tunnels
    assert (tunnel.wing, tunnel.room, tunnel.nearest.source) == ("cafe", "bakery", "b")
    with Recall(home, wings="home", embedder=model) as confined:
        assert "cafe" not in json.dumps(confined.related(start).to_json())


def test_links_do_not_cross_a_confinement(memory, new_vault, home, model):
    memory.ingest(new_vault("open").fill({"a.md": "[b](../shut/b.md)"}))
    memory.ingest(new_vault("shut").fill({"b.md": "# Merger\n\n[a](../open/a.md)"}))
    start = memory.search("a", wing="open")[0].id
    assert linking(memory.related(start)) == [("Merger", 3)]
    with Recall(home, wings="open", embedder=model) as confined:
        found = confined.related(start)
    assert ([it.state for it in found.links], found.backlinks) == (["not indexed"], ())


def test_the_command(run, linked):
    assert "  Ghost, line 6: broken\n" in run("related", linked).out
    assert len(run("related", linked, "--top-k", "2", "--json").json["similar"]) == 2
    assert run("related", "0" * 16).status == 1
