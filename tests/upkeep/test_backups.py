import os
import threading

import pytest

from recall import Recall


def texts(memory):
    return sorted(drawer.text for it in memory.sources() for drawer in it.document.drawers)


@pytest.fixture
def saved(memory, home, vault, new_session, tmp_path):
    session = new_session().say("archived")
    memory.ingest(vault.fill({"a.md": "mirrored", "b.md": "forgotten"}), session.path)
    memory.add_document("doc", "added")
    memory.forget(vault.path / "b.md")
    (home / "config.toml").write_text('[synonyms]\na = "b"')
    session.path.unlink()
    memory.backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_restoring_into_a_new_home(run, saved, model, tmp_path):
    assert run("restore", saved, "--yes", "--json", "--home", tmp_path / "new").json["sources"] == 2
    with Recall(tmp_path / "new", embedder=model) as restored:
        assert texts(restored) == ["added", "archived", "mirrored"]
        assert restored.status().embedded == 3
    assert "synonyms" in (tmp_path / "new/config.toml").read_text()
    assert os.name != "posix" or saved.stat().st_mode & 0o077 == 0


def test_restoring_destroys_nothing_and_revives_nothing(memory, home, saved, traces):
    memory.add_document("doc", "edited since")
    memory.add_document("new", "added since")
    memory.forget(memory.search("archived")[0].id, source=True)
    (home / "config.toml").write_text("")
    assert "was kept" in memory.restore(saved).notes[0]
    assert texts(memory) == ["added since", "edited since", "mirrored"]
    assert (home / "config.toml").read_text() == ""


def test_restoring_over_a_damaged_archive(run, memory, home, saved):
    memory.close()
    (home / "archive.db").write_bytes(b"junk" * 5000)
    assert "recall restore" in run("search", "x").err
    assert run("restore", saved, "--yes").status == 0
    assert texts(memory) == ["added", "archived", "mirrored"]
    assert [it.read_bytes() for it in home.glob("damaged-*archive.db")] == [b"junk" * 5000]


def test_a_backup_of_a_home_in_use_is_consistent(memory, home, model, tmp_path):
    memory.add_document("0", "first")
    writing = threading.Thread(
        target=lambda: [memory.add_document(str(n), "more") for n in range(1, 500)]
    )
    writing.start()
    with Recall(home, embedder=model) as other:
        count = other.backup(tmp_path / "backup.zip").sources
    writing.join()
    with Recall(tmp_path / "new", embedder=model) as restored:
        restored.restore(tmp_path / "backup.zip")
        assert {it.origin for it in restored.sources()} == set(map(str, range(count)))


def test_wrong_files_are_refused(run, memory, saved, vault):
    before, note = texts(memory), vault.path / "a.md"
    assert run("backup", note).status == 2
    assert note.read_text() == "mirrored"
    saved.write_bytes(saved.read_bytes()[:-200])
    for file in (saved, note):
        assert "not a backup" in run("restore", file, "--yes").err
    assert texts(memory) == before


def test_a_restore_does_not_undo_a_lifting(memory, saved, vault):
    memory.lift(vault.path / "b.md")
    memory.restore(saved)
    assert "forgotten" in texts(memory)
