import io
import shutil
import subprocess
import sys

import pytest

from recall import Recall, RecallError
from recall.store import journal


def file_of(home, saved):
    return home / "memory" / saved.record.folder / f"{saved.id}.md"


def found(memory, query):
    return [hit.text for hit in memory.search(query, mode="lexical")]


def test_edits_by_hand_are_followed(memory, home):
    file = file_of(home, memory.remember("The heron nests here."))
    file.write_text(file.read_text().replace("heron", "egret"))
    assert found(memory, "nests") == ["The egret nests here."]
    file.with_name("My own.md").write_text("A stork, with no front matter.")
    assert found(memory, "stork") == ["A stork, with no front matter."]
    file.unlink()
    assert found(memory, "egret") == []
    assert memory.status().embedded == memory.status().drawers == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_fact_as_a_person_types_it(memory, home, encoding):
    (home / "memory/facts").mkdir(parents=True)
    typed = "---\nSubject: Ana\npredicate: has\nobject: no\nsince: 5 March 2021\nmood: fine\n---"
    file = home / "memory/facts/ana.MD"
    file.write_text(typed, encoding, newline="\r\n")
    (fact,) = memory.facts.list()
    assert fact.wording == "Ana has no (since 2021-03-05)"
    assert memory.facts.end(fact.id, until="2022").until == "2022-01-01"
    assert "mood: fine" in file.read_text()


@pytest.mark.parametrize(
    ("front", "reason"),
    [
        ("tags: [a\n---", "not valid YAML"),
        ("importance: high\n---", "importance must be"),
        ("importanse: 2\n---", "'importance' may be meant"),
        ("format: 2\n---", "upgrade recall"),
        ("wing: x", "no closing"),
        ("tags: " + "[" * 50_000 + "\n---", "nested"),
        ("private: true\n---", "marked private"),
    ],
    ids=range(7),
)
def test_a_broken_file_is_reported_and_left_alone(memory, home, front, reason):
    saved = memory.remember("The heron.")
    file_of(home, saved).write_text(text := f"---\n{front}\nThe heron.\n")
    memory.remember("The egret.")
    for report in (memory.status(), memory.sync()):
        assert reason in report.skipped[0].reason
    assert found(memory, "heron") == []
    with pytest.raises(RecallError):
        memory.remember("Another.", replaces=saved.id)
    assert file_of(home, saved).read_text() == text


def test_what_a_person_hid_stays_in_the_file_and_out_of_the_index(memory, home, traces):
    saved = memory.remember("The heron.")
    file = file_of(home, saved)
    file.write_text(file.read_text() + "<private>zzhush</private>\n")
    memory.remember("The egret.", replaces=saved.id)
    assert traces("zzhush") == [file.name]


def test_a_moved_home_answers_from_its_own_files(memory, home, model):
    memory.remember("The heron.")
    memory.close()
    with Recall(shutil.copytree(home, home.with_name("moved")), embedder=model) as moved:
        (hit,) = moved.search("heron")
        assert hit.source.startswith(str(moved.home))


def test_undo_goes_back_step_by_step_and_refuses_after_an_edit(memory, home):
    first, second = memory.remember("One heron."), memory.remember("Two egrets.", why="counted")
    assert [(it.author, it.why) for it in memory.log()] == [("user", "counted"), ("user", None)]
    memory.acting_as("codex").remember("Three storks.")
    assert memory.undo().to_json()["records"] == [second.id]
    file_of(home, first).write_text("Edited.")
    with pytest.raises(RecallError, match="edited since"):
        memory.undo()
    memory.undo(memory.log()[0].id)
    assert found(memory, "egrets") == ["Two egrets."]


def test_a_change_that_was_cut_short_is_finished(memory, home, monkeypatch):
    old, put = memory.remember("The port is 8080."), journal.put

    def dying(folder, path, data):
        if old.id in path:
            raise KeyboardInterrupt
        put(folder, path, data)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(journal, "put", dying)
        memory.remember("The port is 9090.", replaces=old.id)
    with (home / "memory/journal.jsonl").open("a") as torn:
        torn.write('{"format": 1, "id"')
    assert found(memory, "port") == ["The port is 9090."]
    assert len(memory.log()) == 2


def test_the_journal_cannot_lead_outside_memory(memory, home):
    memory.remember("The heron.")
    file = home / "memory/journal.jsonl"
    file.write_text(file.read_text().replace('"notes/', '"notes/../../'))
    with pytest.raises(RecallError, match="no change"):
        memory.undo()


def test_eight_processes_lose_nothing(home):
    script = (
        "import sys, recall\n"
        "with recall.Recall() as memory:\n"
        "    for n in range(5):\n"
        "        memory.remember(f'Writer {sys.argv[1]} says {n}.')\n"
        "    memory.remember('All say this.', tags=sys.argv[1])"
    )
    home.mkdir()
    (home / "config.toml").write_text('model = "ngrams"')
    writers = [subprocess.Popen([sys.executable, "-c", script, f"w{n}"]) for n in range(8)]
    assert [writer.wait() for writer in writers] == [0] * 8
    with Recall() as memory:
        assert (memory.status().drawers, len(memory.log(limit=99))) == (41, 48)
        assert len(memory.remember("All say this.").record.tags) == 8
        assert memory.verify().ok


@pytest.mark.parametrize(
    ("old", "new"),
    [("format: 1", "private: true"), ("zzheron", "<private>zzheron</private>"), ("shop", "diary")],
)
@pytest.mark.parametrize("name", [None, "renamed.md"])
def test_a_record_that_is_hidden_or_moved_by_hand_takes_its_past_along(
    memory, home, old, new, name
):
    memory.remember("The egret.", wing="shop")
    file = file_of(home, memory.remember("The zzheron.", wing="shop"))
    file.write_text(file.read_text().replace(old, new))
    file.rename(file.with_name(name or file.name))
    shop = memory.narrowed("shop")
    shop.export(exported := io.StringIO())
    assert [it.summary for it in shop.log()] == ["The egret."]
    assert "zzheron" not in exported.getvalue()


def test_a_broken_record_does_not_pass_for_none(memory, home, run, tmp_path):
    file_of(home, memory.facts.add("Ana", "lives_in", "Porto")).write_text("---\n<<<<<<< HEAD")
    for command in (["fact", "list"], ["search", "Ana"], ["export", tmp_path / "all.jsonl"]):
        assert "Broken files" in run(*command).err


def test_a_project_keeps_its_wing_from_another_of_that_name(run, tmp_path, monkeypatch):
    wings = []
    for client in "abab":
        (tmp_path / client / "api/.git").mkdir(parents=True, exist_ok=True)
        monkeypatch.chdir(tmp_path / client / "api")
        wings.append(run("fact", "add", "Fee", "is", client, "--json").json["wing"])
    assert wings == ["api", "b-api"] * 2
    (tmp_path / "b/.private").touch()
    assert "marked private" in run("remember", "The merger.").err
