import pytest

from recall import UsageError


@pytest.fixture
def cited(memory):
    return memory.remember("No, run the linter first.").id


def test_only_a_promoted_lesson_is_told_or_found(memory, cited):
    lesson = memory.lessons.propose("Lint before a commit.", scope="everywhere").id
    with pytest.raises(UsageError, match="no evidence"):
        memory.lessons.promote(lesson, evidence=lesson)
    assert memory.lessons.active() == list(memory.search("commit", mode="lexical")) == []
    assert memory.lessons.propose("lint before a commit", evidence=cited).id == lesson
    memory.lessons.promote(lesson)
    assert memory.lessons.active()[0].id == memory.search("commit", mode="lexical")[0].id == lesson
    memory.lessons.retire(lesson)
    assert memory.lessons.propose("Lint before a commit.").record.status == "retired"
    assert memory.lessons.active() == []


def test_scope_and_order(memory, cited, tmp_path):
    main, other = tmp_path / "shop", tmp_path / "shop-fix"
    (main / ".git/worktrees/fix").mkdir(parents=True)
    other.mkdir()
    (other / ".git").write_text(f"gitdir: {main}/.git/worktrees/fix")
    for text, tier, scope in [
        ("tree", "example", "worktree"),
        ("project", "rule", "project"),
        ("all", "principle", "everywhere"),
    ]:
        options = {"tier": tier, "scope": scope, "wing": "shop", "folder": main}
        memory.lessons.promote(memory.lessons.propose(text, **options).id, evidence=cited)

    def told(folder):
        return [lesson.text for lesson in memory.lessons.active(folder)]

    assert told(main) == ["all", "project", "tree"]
    assert told(other) == ["all", "project"]
    assert told(tmp_path) == ["all"]
    memory.lessons.update(memory.lessons.active(main)[-1].id, pinned=True)
    assert told(main) == ["tree", "all", "project"]


def test_from_the_shell(run, cited):
    lesson = run("lesson", "propose", "Lint first.", "--json").json["id"]
    assert run("lesson", "promote", lesson).status == 2
    assert "active" in run("lesson", "promote", lesson, "--evidence", cited).out
    assert (
        "pinned, 1 for, 1 against"
        in run("lesson", "update", lesson, "--pin", "--against", cited).out
    )
    assert "pinned" not in run("lesson", "update", lesson, "--unpin").out
    run("lesson", "retire", lesson)
    assert lesson in run("lesson", "list", "--status", "retired").out


def test_an_agent_cannot_revive_what_the_user_retired(memory, cited):
    lesson = memory.lessons.propose("Lint first.", evidence=cited).id
    memory.lessons.promote(lesson)
    memory.lessons.retire(lesson)
    with pytest.raises(UsageError, match="Only the user"):
        memory.acting_as("codex").undo(lesson)


def test_a_lesson_is_judged_by_its_own_wings_facts(memory):
    memory.facts.add("Redis", "port", "6379", wing="a")
    for wing in "ab":
        memory.lessons.propose("The Redis port is 7000.", wing=wing)
    assert [it.id for it in memory.review().doubts] == [memory.lessons.list(wing="a")[0].id]
