import io
import json
import shutil
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from recall import Recall, RecallError, Turn, UsageError


@pytest.fixture
def full(memory, household, new_session):
    household.write("src/app.py", "def oven():\n    return '```'\n")
    memory.ingest(household, new_session().say("Is the oven hot?\u2028", "It is.").path)
    memory.add_document("doc", "# Ovens\n\nA 🦊 in the oven.", tags="a", wing="other")
    memory.add_conversation("chat", [Turn("Ana", "An oven?", datetime(2024, 5, 8, tzinfo=UTC))])
    old = memory.remember("The oven is gas.")
    memory.remember("The oven is electric.", replaces=old.id)
    memory.facts.add("Oven", "brand", "Acme")
    memory.handoffs.send("Mind the oven.")
    return memory


@pytest.fixture
def other(tmp_path, model):
    with Recall(tmp_path / "other", embedder=model) as opened:
        yield opened


def exported(memory, wings=None):
    memory.export(stream := io.StringIO(), wings)
    return stream.getvalue()


def hits(memory):
    found = memory.search("oven", 50)
    return [
        replace(it, source=it.source.removeprefix(str(memory.home)), gone=False) for it in found
    ]


def test_it_round_trips_without_the_files(full, other, household, tmp_path):
    full.export(file := tmp_path / "all.jsonl")
    expected = hits(full)
    shutil.rmtree(household.path)
    assert other.import_(file).sources == 7
    assert exported(other) == file.read_text()
    assert hits(other) == expected
    assert other.log() == full.log()
    again = other.import_(file)
    assert (again.sources, again.records) == (0, 0)
    other.rebuild()
    assert hits(other) == expected
    assert other.verify().ok


def test_only_the_wings_named_and_nothing_hidden(full, household):
    assert [json.loads(it).get("key") for it in exported(full, "OTHER").split("\n")[:-1]] == [
        None,
        "/doc",
        None,
    ]
    with pytest.raises(UsageError, match="nearest is 'other'"):
        exported(full, "othr")
    full.forget(full.search("is the oven hot", kind="conversation")[0].id, soft=True)
    full.hide(full.facts.list()[0].id)
    household.write("garage/bicycle.md", "---\nprivate: true\n---\nThe chain")
    text = exported(full)
    assert [word for word in ("oven hot", "Acme", "chain", "It is.") if word in text] == ["It is."]


def test_a_file_takes_over_from_its_copy(full, other, household):
    other.import_(io.BytesIO(exported(full).encode()))
    household.write("garage/bicycle.md", "---\nprivate: true\n---\nThe chain")
    household.write("kitchen/bread.md", "Spelt now.")
    other.ingest(household)
    other.rebuild()
    assert [it.text for it in other.search("spelt rye chain", mode="lexical")] == ["Spelt now."]


def test_anothers_folder_of_the_same_name_replaces_nothing(full, other, new_vault):
    other.ingest(new_vault("mine/notes").fill({"kitchen/bread.md": "My rye."}))
    other.import_(io.BytesIO(exported(full).encode()))
    other.rebuild()
    assert len({hit.source for hit in other.search("rye", mode="lexical")}) == 2


def test_a_copy_can_be_forgotten(full, other, tmp_path):
    other.import_(io.BytesIO(exported(full).encode()))
    other.forget(other.search("rye flour")[0].id)
    other.import_(io.BytesIO(exported(full).encode()))
    other.close()
    assert not any(b"rye" in it.read_bytes() for it in other.home.glob("*.db*"))
    assert "250 degrees" in other.search("baking temperature")[0].text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"type":"end"', '"type":"over"', "not a line of an export"),
        ('{"type":"end","items":15}\n', "", "cut short"),
        ('"items":15', '"items":16', "counts 16"),
        ('"format":1', '"format":2', "upgrade recall"),
        ('"wing":"other"', '"wing":3', "line 3: wing"),
        ('"date":"2024-03-05"', '"date":"soon"', "soon"),
        ('"path":"facts/', '"path":"../', "no record's"),
        ("🦊", "\\ud83d", "line 3"),
    ],
)
def test_a_bad_export_changes_nothing(full, other, old, new, message):
    text = exported(full)
    assert old in text
    with pytest.raises(RecallError, match=message):
        other.import_(io.BytesIO(text.replace(old, new).encode()))
    assert other.status().sources == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_from_the_shell(full, run, tmp_path, encoding):
    (file := tmp_path / "all.jsonl").write_text(run("export").out, encoding, newline="\r\n")
    assert run("import", file, "--home", tmp_path / "new", "--json").json["records"] == 4
    (mine := tmp_path / "mine.txt").write_text("Mine.")
    assert run("export", mine).status == run("export", "--markdown", tmp_path).status == 2
    assert mine.read_text() == "Mine."


def test_markdown_is_for_reading(full, run, tmp_path):
    for id in ("a", "b"):
        full.add_document(id, "Up.", title="../../x", wing="..", room="a/b")
    full.close()
    out = tmp_path / "out"
    assert run("export", "--markdown", out).status == 0
    pages = {it.relative_to(out).as_posix(): it.read_text() for it in out.rglob("*.md")}
    assert "## Starter\n\nFeed the starter" in pages["notes/kitchen/Sourdough.md"]
    assert "## Ana, 2024-05-08 00:00\n\nAn oven?" in pages["default/general/chat.md"]
    assert len(pages) == 13
