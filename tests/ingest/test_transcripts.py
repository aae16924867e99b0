"""Conversations are an archive."""

import json
import subprocess

from recall.ingest.readers import protocol
from recall.store import sources


def texts(memory):
    return [drawer.text for it in memory.sources() for drawer in it.document.drawers]


def export(*chats):
    return json.dumps(
        [
            {
                "uuid": name,
                "name": name,
                "chat_messages": [{"uuid": it, "sender": "human", "text": it} for it in said],
            }
            for name, *said in chats
        ]
    )


def test_a_hit_says_who_spoke_when_and_where(memory, new_session):
    session = new_session().say("Why is login slow?", "The session table lacks an index.")
    assert memory.ingest(session.path.parent).files == 1
    hit = memory.search("missing database index")[0]
    assert (hit.source, hit.wing, hit.room, hit.kind) == (
        str(session.path),
        "app",
        "claude-code",
        "conversation",
    )
    assert (hit.speaker, hit.turn, hit.date[:10], hit.agent, hit.gone) == (
        "assistant",
        1,
        "2026-03-01",
        "claude-code",
        False,
    )


def test_a_growing_transcript_costs_only_its_new_lines(memory, new_session, monkeypatch):
    session = new_session().say(*["Yes.", "Go on."] * 200)
    memory.ingest(session.path)
    analyzed, analyze = [], sources.analyze
    parsed, loads = [], json.loads
    monkeypatch.setattr(
        sources, "analyze", lambda it: analyzed.extend(it.document.drawers) or analyze(it)
    )
    monkeypatch.setattr(
        protocol.json, "loads", lambda it, **how: parsed.append(it) or loads(it, **how)
    )
    half = session.say("Yes.").line("assistant", "Quinces ripen late.")
    session.append(half[:40])
    assert memory.sync().embedded == 0
    session.append(half[40:])
    assert memory.sync().embedded == 1
    assert [it.text for it in analyzed] == ["Yes.", "Quinces ripen late."]
    assert len(parsed) < 100
    hit = memory.search("quince")[0]
    assert (hit.turn, memory.show(hit.id).drawers[0].text) == (401, "Yes.")
    assert memory.verify().ok


def test_a_rewritten_or_shortened_file_doubles_and_loses_nothing(memory, new_session):
    session = new_session().say("one", "two", "three")
    memory.ingest(session.path)
    first = session.path.read_text().splitlines(keepends=True)[0]
    session.path.write_text(first.replace('"one"', '"uno"'))
    session.say("four")
    memory.sync()
    assert texts(memory) == ["uno", "two", "three", "four"]


def test_conversations_outlive_their_files_their_root_and_the_index(memory, new_session, home):
    session, other = new_session().say("Quinces ripen late."), new_session("s2").say("Hello.")
    memory.ingest(session.path.parent)
    session.path.unlink()
    memory.sync()
    memory.remove_root(other.path.parent)
    memory.close()
    (home / "index.db").unlink()
    memory.rebuild()
    assert memory.search("quince")[0].gone
    assert (memory.status().gone, memory.status().sources, memory.status().roots) == (1, 2, [])


def test_newer_and_smaller_exports(memory, vault):
    memory.ingest(vault.write("old.json", export(["trip", "one"], ["work", "two"])))
    report = memory.ingest(vault.write("new.json", export(["trip", "one", "three"])))
    assert report.embedded == 1
    assert sorted(texts(memory)) == ["one", "three", "two"]


def test_an_unknown_layout_is_reported(memory, vault):
    report = memory.ingest(vault.fill({"log.jsonl": '{"event": "click"}\n'}))
    assert (report.drawers, report.skipped[0].reason) == (
        0,
        "not a known transcript or export layout",
    )


def test_tool_output_ranks_below_what_was_said(memory, new_session):
    session = new_session().say("Go.")
    session.append(
        session.line(
            "user", [{"type": "tool_result", "tool_use_id": "t", "content": "heron heron heron"}]
        )
    )
    session.say("Well, on the way there we did see a heron.")
    memory.ingest(session.path)
    assert [hit.speaker for hit in memory.search("heron", 2)] == ["user", "tool"]


def test_a_repository_its_worktrees_and_its_conversations_are_one_wing(
    memory, new_vault, new_session
):
    repository = new_vault("code/shop").fill({"src/cart.py": "def total():\n    return 0\n"})
    worktree = repository.path.with_name("shop-fix")
    for command in (
        ["init"],
        ["add", "."],
        ["commit", "-m", "Start"],
        ["worktree", "add", worktree],
    ):
        git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", "-C", repository.path]
        subprocess.run([*git, *command], check=True, capture_output=True)
    new_session("a", worktree / "src").say("Hello.")
    logs = new_session("b", "/elsewhere/shop").say("Hello.").path.parent
    memory.ingest(worktree, logs)
    memory.ingest(repository.path.parent)
    tree = {
        wing.name: {room.name: room.sources for room in wing.rooms}
        for wing in memory.status().wings
    }
    assert tree == {"shop": {"src": 2, "claude-code": 1}, "elsewhere-shop": {"claude-code": 1}}


def test_rooms_by_rule(memory, home, household):
    memory.ingest(household)
    (home / "config.toml").write_text(
        '[rooms]\nfood.paths = ["kitchen/*"]\nhealth.keywords = ["Dentist"]'
    )
    assert memory.sync().embedded == 0
    assert [room.name for room in memory.status().wings[0].rooms] == ["food", "garage", "health"]


def test_a_reader_from_an_entry_point(spawn, vault, tmp_path, memory, monkeypatch):
    (info := tmp_path / "shout-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: shout\nVersion: 1")
    (info / "entry_points.txt").write_text("[recall.readers]\nshout = shout")
    (tmp_path / "shout.py").write_text(
        "from recall.types import Document, Drawer\n"
        "def recognises(file): return file.head.startswith(b'SHOUT')\n"
        "def read(file): return [Document('Loud', [Drawer(file.decoded())])]\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert spawn("ingest", vault.fill({"a.bin": "SHOUT password=hunter2"})).wait() == 0
    assert memory.search("shout")[0].text == "SHOUT password=[redacted]"


def test_conversations_of_a_private_folder_leave_the_index(memory, vault, new_session, traces):
    memory.ingest(new_session(cwd=vault.path).say("zanzibar").path.parent)
    vault.write(".private", "")
    new_session("later", vault.path).say("timbuktu")
    for step in (memory.sync, memory.rebuild):
        step()
        assert texts(memory) == traces("timbuktu") == []
    assert memory.verify().ok
    assert not any(name.startswith("index") for name in traces("zanzibar"))


def test_a_wing_given_later_moves_the_conversations(memory, new_session):
    memory.ingest(logs := new_session().say("Hello.").path.parent)
    memory.ingest(logs, wing="mine")
    assert [wing.name for wing in memory.status().wings] == ["mine"]


def test_a_private_note_that_a_tool_read_is_left_out(memory, new_session):
    session, output = new_session().say("Go."), "  1→---\n  2→private: true\n  3→---\n  4→zanzibar"
    session.append(
        session.line("user", [{"type": "tool_result", "tool_use_id": "t", "content": output}])
    )
    memory.ingest(session.path)
    assert texts(memory) == ["Go."]
