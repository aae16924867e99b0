import os
import shutil

import pytest

from recall import Recall
from recall.ingest.readers import protocol


def sources(memory, query="word"):
    return {
        hit.source
        for mode in ("lexical", "semantic")
        for hit in memory.search(query, 99, mode=mode)
    }


def test_an_unchanged_vault_costs_nothing(memory, household, model):
    first = memory.ingest(household)
    assert (first.files, first.drawers, first.embedded, first.added) == (3, 4, 4, 3)
    os.utime(household.path / "2024-06-01.md")
    again = memory.ingest(household)
    assert (again.files, again.drawers, again.embedded, again.added, again.changed) == (
        3,
        4,
        0,
        0,
        0,
    )
    assert len(model.inputs) == 4


def test_edits_renames_and_deletions_leave_nothing_stale(memory, household, model):
    memory.ingest(household)
    kept_id = memory.search("rye flour")[0].id
    bread = household.path / "kitchen/bread.md"
    bread.write_text(bread.read_text().partition("## Oven")[0])
    (household.path / "garage/bicycle.md").rename(household.path / "bike.md")
    (household.path / "2024-06-01.md").unlink()

    report = memory.ingest(household)
    assert (report.added, report.changed, report.removed, report.embedded) == (1, 1, 2, 0)
    assert sources(memory) == {str(bread), str(household.path / "bike.md")}
    assert not any("lid" in hit.text for hit in memory.search("bake under a lid"))
    assert memory.search("rye flour")[0].id == kept_id
    assert memory.verify().ok


def test_an_edit_that_keeps_size_and_time_is_noticed(memory, vault):
    note = vault.write("a.md", "apple")
    before = note.stat()
    memory.ingest(vault)
    note.write_text("lemon")
    os.utime(note, ns=(before.st_atime_ns, before.st_mtime_ns))
    memory.ingest(vault)
    assert [hit.text for hit in memory.search("fruit")] == ["lemon"]


def test_identical_inputs_are_embedded_once(memory, vault, model):
    memory.ingest(vault.fill({f"{n}.md": "# Same\n\nThe same words." for n in range(5)}))
    assert len(model.inputs) == 1
    assert len({hit.id for hit in memory.search("same", mode="semantic")}) == 5


def test_only_what_was_walked_is_pruned(memory, vault):
    vault.fill(dict.fromkeys(("a_b/x.md", "a_b/y.md", "a-b/x.md", "a%b/x.md", "a_b2/x.md"), "word"))
    memory.ingest(*(vault.path / name for name in ("a_b", "a-b", "a%b", "a_b2")))
    for name in ("a-b/x.md", "a%b/x.md", "a_b2/x.md", "a_b/y.md"):
        (vault.path / name).unlink()
    assert memory.ingest(vault.path / "a_b/x.md").removed == 0
    assert memory.ingest(vault.path / "a_b").removed == 1
    assert memory.status().files == 4


@pytest.mark.parametrize("mount_point", [False, True])
def test_an_unreachable_root_is_reported_and_kept(memory, household, mount_point):
    memory.ingest(household)
    away = household.path.rename(household.path.with_name("away"))
    if mount_point:
        household.path.mkdir()
    report = memory.sync()
    assert (report.files, report.removed) == (3, 0)
    assert "unreachable" in report.skipped[0].reason
    assert not memory.status().roots[0].reachable
    shutil.copytree(away, household.path, dirs_exist_ok=True)
    assert memory.sync().skipped == []
    assert memory.status().roots[0].reachable


def test_deleting_a_roots_last_note_removes_it(memory, vault):
    memory.ingest(vault.fill({"a.md": "word"}))
    (vault.path / "a.md").unlink()
    assert not memory.search("word")
    assert memory.sync().skipped == memory.rebuild().skipped == []


def test_wings_and_rooms(memory, household, new_vault):
    memory.ingest(household, new_vault("work/notes").fill({"a.md": "word"}))
    tree = {wing.name: [room.name for room in wing.rooms] for wing in memory.status().wings}
    assert tree == {"notes": ["garage", "general", "kitchen"], "work-notes": ["general"]}


def test_a_wing_is_remembered_and_can_be_changed(memory, household):
    memory.ingest(household, wing="home")
    memory.ingest(household)
    assert memory.search("chain")[0].wing == "home"
    assert memory.ingest(household, wing="flat").embedded == 0
    assert [wing.name for wing in memory.status().wings] == ["flat"]


def test_a_folder_takes_over_what_was_ingested_from_it(memory, household):
    memory.ingest(household.path / "kitchen/bread.md")
    memory.ingest(household.path / "garage", wing="bikes")
    memory.ingest(household)
    status = memory.status()
    assert {wing.name: wing.sources for wing in status.wings} == {"notes": 2, "bikes": 1}
    assert memory.sync().files == status.files == 3


def test_ids_do_not_depend_on_where_the_vault_lies(memory, household, model, tmp_path):
    memory.ingest(household)
    with Recall(tmp_path / "other home", embedder=model) as other:
        other.ingest(shutil.copytree(household, tmp_path / "elsewhere/notes"))
        assert [hit.id for hit in other.search("oil")] == [hit.id for hit in memory.search("oil")]


def test_a_dry_run_predicts_and_changes_nothing(memory, household, home):
    assert memory.ingest(household, dry_run=True).drawers == 4
    assert not home.exists()
    memory.ingest(household)
    household.fill({"new.md": "word", "garage/bicycle.md": "", "pic.png": "x"})
    before, predicted = memory.status(), memory.ingest(household, dry_run=True)
    assert memory.status() == before
    predicted.dry_run = False
    assert predicted == memory.ingest(household, vectors=False)


def test_one_bad_file_stops_nothing(memory, vault, monkeypatch):
    monkeypatch.setattr(protocol, "MAX_BYTES", 1_000_000)
    vault.fill({"big.md": "x" * 1_000_001, "binary.md": b"\0\1", "short.md": "Buy oat milk"})
    reasons = vault.reasons(memory.ingest(vault).skipped)
    assert reasons["big.md"] == "larger than 1 MB"
    assert "not text" in reasons["binary.md"]
    assert vault.names(memory.search("milk")) == ["short.md"]


def test_the_index_levels_off_under_edits(vault, home, model):
    def size_after(rounds):
        with Recall(home, embedder=model) as memory:
            for n in rounds:
                memory.ingest(
                    vault.fill({f"{it}.md": f"Version {n}x{it} of it." for it in range(8)})
                )
        return (home / "index.db").stat().st_size

    early = size_after(range(10))
    assert size_after(range(10, 100)) <= early * 1.1


def test_a_rebuild_keeps_an_unreachable_roots_notes(memory, household):
    memory.ingest(household)
    household.path.rename(household.path.with_name("away"))
    report = memory.rebuild()
    assert (report.files, report.embedded, "unreachable" in report.skipped[0].reason) == (
        3,
        0,
        True,
    )
    assert memory.search("lubricate", mode="semantic")[0].title == "Bicycle"


def test_a_root_deleted_from_inside_another_is_pruned(memory, household):
    memory.ingest(household)
    memory.ingest(household.path / "garage", wing="bikes")
    shutil.rmtree(household.path / "garage")
    assert memory.ingest(household).removed == 1


def test_a_hidden_folder_can_be_asked_for(memory, household):
    memory.ingest(household.fill({".github/help.md": "word"}))
    assert memory.ingest(household.path / ".github").files == 1
    assert memory.sync().files == 4


def test_an_open_object_follows_a_home_that_was_made_anew(memory, home, model):
    memory.status()
    shutil.rmtree(home)
    memory.add_document("a", "word")
    with Recall(home, embedder=model) as other:
        assert len(other.search("word")) == 1
