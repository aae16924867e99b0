import io
import sys

import pytest

from recall import UsageError
from recall.store.database import delete_database


def texts(hits):
    return [hit.text for hit in hits]


def test_a_note_has_one_id_and_is_found_by_meaning(memory, home):
    saved = memory.remember("Invoices go out on Mondays.", wing="shop", tags=["a"], kind="Decision")
    (hit,) = memory.search("which day do we bill customers", tag="a", where={"kind": "decision"})
    assert (hit.id, hit.wing, hit.kind) == (saved.id, "shop", "memory")
    assert memory.show(saved.id).hit.text == "Invoices go out on Mondays."
    lines = (home / f"memory/notes/{saved.id}.md").read_text().split("\n")
    assert lines[hit.line_start - 1] == hit.text
    assert memory.status().embedded == 1


def test_saying_it_twice_makes_one_note(memory):
    first = memory.remember("Use tabs.", tags="a")
    again = memory.remember("  use TABS", tags="b", importance=5)
    assert (again.id, again.new, again.record.text) == (first.id, False, "Use tabs.")
    assert (again.record.tags, again.record.importance) == (("a", "b"), 5)
    assert not memory.remember("Use tabs.").new
    assert len(memory.log()) == 2
    assert memory.remember("Use tabs.", wing="other").new


def test_a_close_match_is_pointed_out(memory):
    first = memory.remember("We deploy the shop on Tuesday mornings.")
    assert memory.remember("The shop's logo is green.").similar == ()
    close = memory.remember('Shop deployments happen on "Tuesday" morning.')
    assert [hit.id for hit in close.similar] == [first.id]


def test_a_replaced_note_is_history(memory):
    old = memory.remember("The port is 8080.", wing="shop", kind="decision")
    new = memory.remember("The port is 9090.", replaces=old.id)
    assert (new.record.wing, new.record.kind, new.similar) == ("shop", "decision", ())
    assert texts(memory.search("port")) == ["The port is 9090."]
    assert texts(memory.search("port", kind="history")) == ["The port is 8080."]
    assert not memory.remember("The port is 9090.", replaces=old.id).new
    with pytest.raises(UsageError, match=new.id):
        memory.remember("The port is 7070.", replaces=old.id)
    memory.undo()
    assert texts(memory.search("port")) == ["The port is 8080."]


def test_secrets_reach_no_file(memory, traces):
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    saved = memory.remember(f"CI uses {key} <private>zzhush</private>", tags=key, why=key)
    memory.facts.add("staging", "password", "Tr0ub4dor-horse")
    assert saved.record.text == "CI uses [redacted]"
    assert traces(key) == traces("zzhush") == traces("Tr0ub4dor") == []


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (" \n", {}, "text is empty"),
        ("<private>a</private>", {}, "marked private"),
        ("---\nprivate: true\n---\na", {}, "marked private"),
        ("a" * 1_000_001, {}, "longer than"),
        ("a", {"importance": 9}, "importance must be one of"),
    ],
    ids=range(5),
)
def test_bad_input_writes_nothing(memory, home, text, options, message):
    with pytest.raises(UsageError, match=message):
        memory.remember(text, **options)
    assert not (home / "memory").exists()


@pytest.mark.parametrize("text", ["---\nwing: x\n---\nbody", "null", "  indented\n\n# a: b", "🦊"])
def test_any_text_outlasts_the_index(memory, home, text):
    saved = memory.remember(text, wing="no", room="1.10: x", tags=["null"])
    memory.close()
    delete_database(home / "index.db")
    assert memory.remember(text, wing="no").record == saved.record


def test_the_shell_reads_stdin_and_knows_its_project(run, tmp_path, monkeypatch):
    (tmp_path / "shop/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "shop")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Crème\r\n".encode("utf-16"))))
    saved = run("remember", "--json").json
    assert (saved["text"], saved["wing"]) == ("Crème", "shop")
    assert saved["id"] in run("remember", "crème").out
    assert "Crème" in run("log").out
    assert run("undo").status == 0
    assert run("show", saved["id"]).status == 1


def test_a_note_is_kept_whatever_is_wrong_with_the_model(run, home):
    home.mkdir()
    (home / "config.toml").write_text('model = "nonsense"')
    saved = run("remember", "The heron.", "--json")
    assert saved.status == 0
    assert "keyword only" in saved.json["notes"][0]
