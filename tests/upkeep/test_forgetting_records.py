import shutil

import pytest

from recall import Recall, UsageError


def test_a_note_goes_with_its_history(memory, traces):
    kept = memory.remember("The egret stays.")
    old = memory.remember("The zzheron is grey.")
    new = memory.remember("The zzheron is blue.", replaces=old.id, why="a zzheron was seen")
    memory.trace.record("mcp", "zzheron", [])
    assert len(memory.forget(new.id).sources) == 2
    assert traces("zzheron") == []
    assert [it.to_json()["records"] for it in memory.log()] == [[kept.id]]
    assert memory.remember("The zzheron is back.").new


@pytest.mark.parametrize("how", ["handoff", "undone", "broken", "path", "wing", "renamed"])
def test_every_record_can_be_erased(memory, home, traces, how):
    write = memory.handoffs.send if how == "handoff" else memory.remember
    saved = write("The zzheron.", wing="shop")
    file = home / f"memory/notes/{saved.id}.md"
    if how == "undone":
        memory.undo()
    if how == "renamed":
        file.rename(file.with_name("heron.md"))
        saved = memory.search("zzheron")[0]
    if how == "broken":
        file.write_text("---\nzzheron")
    memory.forget(wing="SHOP") if how == "wing" else memory.forget(
        file if how == "path" else saved.id
    )
    assert traces("zzheron") == []


def test_what_was_made_of_a_conversation_goes_with_it(memory, new_session, traces):
    session = new_session().say("No, never feed the zzheron.", "Understood.")
    memory.ingest(session.path)
    hit = memory.search("zzheron")[0]
    memory.lessons.propose(hit.text, evidence=hit.id)
    memory.feedback(hit.id, query="feeding the zzheron")
    fact = memory.facts.add("Birds", "need", "nothing", evidence=hit.id)
    assert fact.id in memory.forget(session.path).remains[0]
    assert traces("zzheron") == []


def test_a_hidden_record_is_told_nowhere_until_it_is_lifted(memory):
    fact = memory.facts.add("Ana", "lives_in", "Porto")
    memory.hide(fact.id)
    assert memory.facts.list() == list(memory.search("Ana")) == []
    assert [(it.action, "Porto" in it.summary) for it in memory.log()] == [("hide", False)]
    memory.lift(fact.id)
    assert memory.facts.list() == [fact.record]


def test_a_forgotten_wing_takes_no_notes(memory):
    memory.remember("One.", wing="shop")
    memory.forget(wing="shop")
    with pytest.raises(UsageError, match="--lift"):
        memory.remember("Two.", wing="shop")


def test_a_backup_holds_memory_but_revives_nothing(memory, model, tmp_path, traces):
    kept, erased = memory.remember("The egret."), memory.remember("The zzheron.")
    assert memory.backup(tmp_path / "b.zip").records == 2
    with Recall(tmp_path / "new", embedder=model) as new:
        assert new.restore(tmp_path / "b.zip").records == 2
        assert new.show(kept.id).hit.text == "The egret."
        assert new.log() == memory.log()
    memory.forget(erased.id)
    assert memory.restore(tmp_path / "b.zip").records == 0
    assert traces("zzheron") == []
    assert len(memory.log()) == 1


def test_a_copy_that_remains_is_named(memory, home):
    saved = memory.remember("The heron is grey.")
    copy = shutil.copy(home / f"memory/notes/{saved.id}.md", home / "memory/notes/copy.md")
    assert memory.forget(saved.id).remains[0] == f"the same text in {copy}"
