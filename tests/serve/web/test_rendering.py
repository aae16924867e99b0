from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from recall import Turn
from recall.search.query import Query
from recall.serve.web import rendering
from recall.serve.web.markdown import Marking, to_html

TAGS = """a blockquote br code div em h1 h2 h3 h4 h5 h6 hr input li mark ol p pre s span strong
    table tbody td th thead tr ul""".split()  # noqa: SIM905
ATTRIBUTES = {"checked", "class", "disabled", "href", "rel", "start", "target", "type"}
PIECES = [
    *("<script>alert(1)</script>", "<img src=x onerror=alert(1)>", '" onclick="x', "&lt;b&gt;"),
    *("javascript:alert(1)", "JaVa&#x53;cript:x", "data:text/html,x", "//a.example/x", "\\\\host"),
    *("https://a.example/i.png", "file:///x", "obsidian://x", "note.md", "script", "[x]: "),
    *("[", "](", ")", "![", "[[", "]]", "|", "<", ">", "`", "```", "*", "# ", "- [x] ", "\n", " "),
    "\n|a|b|\n|:-|-:|\n",
]


def rendered(text):
    query = Query.parse("script")
    marking = Marking(lambda it: rendering.highlighted(it, query), "/?q={}".format, range(1))
    return html.fragment_fromstring(to_html(text, marking), create_parent=True)


def opened(memory, query):
    passage = memory.show(memory.search(query, mode="lexical")[0].id, source=True)
    whole = "".join(it["html"] for it in rendering.parts(passage, Query.parse(query)))
    return html.fragment_fromstring(whole, create_parent=True)


def marked(tree):
    return [it.text_content().strip() for it in tree.find_class("hit")]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=10))
def test_no_markdown_runs_or_fetches_anything(texts):
    for element in (it for text in texts for it in rendered(text).iter()):
        assert element.tag in TAGS
        assert ATTRIBUTES.issuperset(element.attrib)
        assert element.get("href", "/?").startswith(("/?", "https://", "http://", "mailto:"))


@pytest.mark.parametrize(
    ("text", "label", "address"),
    [
        ("[[Bread#Oven|the loaf]]", "the loaf", "/?q=Bread"),
        ("![[Bread]]", "Bread", "/?q=Bread"),
        ("[loaf](../kitchen/Rye%20bread.md#oven)", "loaf", "/?q=Rye bread"),
        ("![plan](https://a.example/p.png)", "plan", "https://a.example/p.png"),
        ("See setup.py and https://a.example.", "https://a.example", "https://a.example"),
        ("[call](tel:123)", "call", None),
    ],
)
def test_where_links_lead(text, label, address):
    assert [(it.text, it.get("href")) for it in rendered(text).iter("a")] == [(label, address)]


def test_line_breaks_are_kept_unless_an_editor_made_them():
    assert len(rendered("Eggs\nMilk\nid:: 123\nRye").findall(".//br")) == 2
    assert not rendered("\n".join(["some words " * 7 + "end"] * 3)).findall(".//br")


def test_a_note_comes_from_the_index_and_not_from_its_file(memory, vault):
    key = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    text = f"---\nowner: Ana\n---\nThe heron <private>lives at Elm 5</private> uses {key}.\n"
    memory.ingest(vault.fill({"a.md": text}), vectors=False)
    shown = opened(memory, "heron").text_content()
    assert "heron" in shown
    assert "Ana" in shown
    assert "Elm" not in shown
    assert key not in shown


def test_blocks_that_span_drawers_are_whole_again(memory, vault):
    code = "".join(f"value_{n} = compute({n})\n" for n in range(150))
    table = "|a|b|\n|-|-|\n" + "".join(f"|row {n}|cell {n}|\n" for n in range(150))
    text = f"```\n{code}heron = 1\n{code}```\n\n{table}"
    memory.ingest(vault.fill({"a.md": text.replace("\n", "\r\n")}), vectors=False)
    tree = opened(memory, "heron")
    assert [it.text_content() for it in tree.iter("pre")] == [f"{code}heron = 1\n{code}"]
    assert len(tree.findall("table/tbody/tr")) == 150
    assert marked(tree) == memory.search("heron")[0].text.split("\n")


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_a_hit_within_one_long_line_is_marked_alone(memory, vault, name):
    filler = "".join(f"Sentence number {n} goes here. " for n in range(200))
    memory.ingest(vault.fill({name: f"{filler}The heron left. {filler}"}), vectors=False)
    assert marked(opened(memory, "heron")) == [memory.search("heron")[0].text]


def test_code_and_tools_are_shown_as_they_stand(memory, vault):
    code = 'def heron():\n    # *not* <b>bold</b>\n\n    return "[[x]]"\n'
    memory.ingest(vault.fill({"a.py": code}), vectors=False)
    assert opened(memory, "heron").text_content() == code
    memory.add_conversation("chat", [Turn("user", "*Go*"), Turn("tool", "*egret*", tool=True)])
    assert opened(memory, "egret").text_content().split() == ["Go", "*egret*"]


def test_a_long_source_is_read_in_stretches(memory, serve):
    turns = [Turn("Ana", f"Message {n}", datetime(2024, 1, 1)) for n in range(500)]
    memory.add_conversation("chat", turns)
    client, seen = serve(memory), set()
    next_id = client.get("/api/page/timeline").json()["results"][0]["id"]
    while next_id:
        stretch = client.get("/api/page/source", params={"id": next_id}).json()
        assert len(stretch["parts"]) < 500
        assert bool(stretch["earlier"]) == bool(seen)
        seen |= {html.fromstring(it["html"]).text for it in stretch["parts"]}
        next_id = stretch["later"]
    assert seen == {it.text for it in turns}


def test_the_timeline_counts_and_orders_sources(site):
    def timeline(**filters):
        reply = site.get("/api/page/timeline", params=filters).json()
        return reply["months"], reply["sources"], [it["title"] for it in reply["results"]]

    months = {"2024-03": 1, "2024-05": 1, "2024-06": 1}
    assert timeline(top_k=2) == (months, 6, ["Holiday", "Sourdough"])
    assert timeline(since="2024-05", until="2024-05") == (months, 1, ["Holiday"])
    assert timeline(speaker="user") == ({"2024-05": 1}, 1, ["Holiday"])
    assert timeline(kind="code") == ({}, 0, [])


def test_the_timeline_shows_no_text_that_its_file_has_lost(memory, vault, serve):
    memory.ingest(vault.fill({"a.md": "The heron lives at Elm 5."}), vectors=False)
    vault.write("a.md", "The heron has moved away from there.")
    assert "moved" in serve(memory).get("/api/page/timeline").json()["results"][0]["excerpt"]
