import json

import pytest

from recall.errors import UnreadableError


def notebook(*cells, **metadata):
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, indent=1)


def cell(kind, source, *outputs):
    return {"cell_type": kind, "source": source.splitlines(keepends=True), "outputs": outputs}


def node(name, kind, x=0, size=10, **content):
    return {"id": name, "type": kind, "x": x, "y": 0, "width": size, "height": size, **content}


def contents(document):
    assert {(it.line_start, it.line_end) for it in document.drawers} == {(None, None)}
    return [(drawer.heading, drawer.text) for drawer in document.drawers]


def test_a_notebook_has_its_cells_and_text_outputs(read):
    figure = {"data": {"image/png": "iVBOR", "text/plain": "<Figure>"}}
    error = {"ename": "KeyError", "evalue": "\x1b[31m'age'\x1b[0m", "traceback": ["long"]}
    content = notebook(
        cell("markdown", "# Churn\nWho leaves?"),
        cell("markdown", "## Fit"),
        cell("code", "# no heading\nfit('```')", {"text": ["0.93"]}, figure, error),
    )
    document = read("a.ipynb", content)
    assert document.title == "Churn"
    assert contents(document) == [
        ("Churn", "# Churn\nWho leaves?"),
        (
            "Churn > Fit",
            "## Fit\n\n````\n# no heading\nfit('```')\n````\n\n```\n0.93\n\nKeyError: 'age'\n```",
        ),
    ]
    assert read("export.json", content).drawers == document.drawers


def test_output_is_scrubbed_before_it_is_shortened(read):
    output = {"text": "x " * 495 + "sk-" + "a" * 20 + " y" * 5_000}
    text = "".join(it.text for it in read("a.ipynb", notebook(cell("code", "", output))).drawers)
    assert "[key]" in text
    assert "sk-" not in text
    assert len(text) < 1_010


def test_a_private_span_may_cross_cells(read):
    cells = [cell("markdown", "a<private>"), cell("code", "b"), cell("markdown", "</private>c")]
    assert contents(read("a.ipynb", notebook(*cells))) == [("", "a\n\nc")]


def test_metadata_and_front_matter_are_properties(read):
    cells = [cell("raw", "---\nstatus: draft\n---"), cell("markdown", "Text.")]
    document = read("a.ipynb", notebook(*cells, title="Churn", private=True, kernelspec={}))
    assert document.title == "Churn"
    assert document.properties == {"title": ["Churn"], "private": ["true"], "status": ["draft"]}


def test_a_canvas_has_its_cards_groups_and_arrows(read):
    nodes = [
        node("all", "group", size=100, label="Trip"),
        node("a", "text", text="# Porto\nThree days. #travel"),
        node("b", "text", x=500, text="Lisbon<private>, with Ana</private>"),
        node("c", "file", file="Tickets.pdf"),
    ]
    edges = [
        {"fromNode": "a", "toNode": "b", "label": "by train"},
        {"fromNode": "a", "toNode": "c"},
    ]
    content = json.dumps({"nodes": nodes, "edges": edges})
    document = read("Plan.canvas", content)
    assert (document.title, document.tags) == ("Plan", ["travel"])
    assert contents(document) == [
        ("Trip > Porto", "# Porto\nThree days. #travel"),
        ("", "Lisbon"),
        ("", "Trip\n\nPorto → by train → Lisbon"),
    ]
    assert read("Plan.json", content).drawers == document.drawers


def test_a_new_canvas_has_no_drawers(read):
    assert read("a.canvas", "").drawers == read("a.canvas", "{}").drawers == []


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.ipynb", '{"cells": [', "damaged notebook"),
        ("a.ipynb", '{"cells": [1]}', "damaged notebook"),
        ("a.ipynb", "[" * 100_000, "damaged notebook"),
        ("a.ipynb", '{"worksheets": []}', "older than format 4"),
        ("a.canvas", "[]", "damaged canvas"),
        ("a.canvas", '{"nodes": [{"x": "left"}]}', "damaged canvas"),
        ("graph.json", '{"nodes": [{"id": 1}], "edges": []}', "not a known"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_says_why(read, name, content, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(name, content)
