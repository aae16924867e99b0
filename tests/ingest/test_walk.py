import json
import os
from pathlib import Path

import pytest

from recall import Recall

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def indexed(memory, vault):
    return sorted(vault.names(memory.search("word", 100, mode="lexical")))


def test_every_path_left_out_has_a_reason(memory, vault):
    vault.fill({".gitignore": "drafts/\n*.log.md\n", "sub/.recallignore": "private.md\n"})
    vault.write("crate/Cargo.toml", "[package]")
    left_out = {
        "drafts/a.md": ("drafts", "ignored"),
        "x.log.md": ("x.log.md", "ignored"),
        "sub/private.md": ("sub/private.md", "ignored"),
        ".obsidian/plugins/readme.md": (".obsidian", "hidden"),
        "node_modules/a/readme.md": ("node_modules", "dependencies"),
        "logseq/bak/page.md": ("logseq/bak", "old copies"),
        "target/CACHEDIR.TAG": ("target", "build"),
        "crate/target/debug/a.md": ("crate/target", "build"),
        "photo.png": ("photo.png", "not a supported type"),
    }
    vault.fill(dict.fromkeys([*left_out, "target/doc.md", "sub/kept.md", "kept.TXT"], "word"))
    for _ in range(2):
        reasons = vault.reasons(memory.ingest(vault, vectors=False).skipped)
        assert all(cause in reasons[path] for path, cause in left_out.values())
    assert reasons == vault.reasons(memory.status().skipped)
    assert indexed(memory, vault) == ["kept.TXT", "sub/kept.md"]


def test_obsidians_excluded_files_stay_out(memory, vault):
    filters = ["archive/", "Work/Old", r"/\.draft\.md$/", "/(/", "/^(x|xx)+$/", "", 7]
    kept = ["Work/new.md", "archived.md", "x" * 60 + ".md"]
    vault.fill(dict.fromkeys([*kept, "Archive/a.md", "Work/Older.md", "Work/b.draft.md"], "word"))
    vault.write(".obsidian/app.json", json.dumps({"userIgnoreFilters": filters}))
    assert memory.ingest(vault.path / "Work").files == 1
    assert "excluded files" in vault.reasons(memory.ingest(vault).skipped)["Archive"]
    assert indexed(memory, vault) == kept
    vault.write(".obsidian/app.json", "{half")
    assert memory.sync().files == 6


def test_ignoring_a_note_later_removes_it(memory, vault):
    memory.ingest(vault.fill({"a.md": "word", "dir/b.md": "word", "c.md": "word"}))
    vault.write(".recallignore", "a.md\ndir/")
    assert memory.ingest(vault).removed == 2
    memory.ingest(vault.path / "a.md", vault.path / "dir")
    assert indexed(memory, vault) == ["c.md"]


def test_a_parents_gitignore_counts_only_within_a_repository(memory, vault):
    vault.fill({"a.md": "word", "b.md": "word"})
    (vault.path.parent / ".gitignore").write_text("b.md")
    assert memory.ingest(vault).files == 2
    (vault.path.parent / ".git").mkdir()
    assert memory.ingest(vault).files == 1


def test_our_own_home_is_left_out(vault, model):
    vault.fill({"a.md": "word", "data/stray.md": "word"})
    with Recall(vault.path / "data", embedder=model) as memory:
        assert vault.reasons(memory.ingest(vault).skipped) == {"data": "a recall home"}


def test_similar_names_are_separate_notes(memory, vault):
    names = ["to_do.md", "to-do.md", "To Do.md", "🦊.md", "+.md"]
    memory.ingest(vault.fill(dict.fromkeys(names, "word")))
    assert indexed(memory, vault) == sorted(names)


@posix
def test_links_and_special_files(memory, vault, new_vault):
    outside = new_vault("outside").fill({"secret.md": "word"})
    vault.write("pkg/a.md", "word")
    os.symlink("..", vault.path / "pkg/self")
    os.symlink(outside.path / "secret.md", vault.path / "out.md")
    os.symlink("nowhere", vault.path / "broken.md")
    os.mkfifo(vault.path / "pipe.md")
    reasons = vault.reasons(memory.ingest(vault).skipped)
    assert set(reasons) == {"pkg/self", "out.md", "broken.md", "pipe.md"}
    assert "out of the root" in reasons["out.md"]
    assert indexed(memory, vault) == ["pkg/a.md"]


def test_a_name_that_is_not_utf8(memory, vault):
    vault.write("good.md", "word")
    try:
        vault.write(os.fsdecode(b"caf\xe9.md"), "word")
    except (OSError, UnicodeError):
        pytest.skip("this file system refuses such names")
    report = memory.ingest(vault)
    assert report.files == 1
    assert "not valid UTF-8" in report.skipped[0].reason


def test_an_unreadable_folder_or_file_keeps_what_was_indexed(memory, vault, monkeypatch):
    memory.ingest(vault.fill({"locked/a.md": "word", "b.md": "word", "c.md": "word"}))
    vault.write("b.md", "word again")

    def refusing(real):  # permissions would not stop a test that runs as root
        def call(path, *arguments, **options):
            if str(path).endswith(("locked", "b.md")):
                raise PermissionError(13, "Permission denied")
            return real(path, *arguments, **options)

        return call

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing(os.scandir))
        patch.setattr(Path, "open", refusing(Path.open))
        reasons = vault.reasons(memory.ingest(vault).skipped)
    assert reasons == dict.fromkeys(["locked", "b.md"], "unreadable: Permission denied")
    assert indexed(memory, vault) == ["b.md", "c.md", "locked/a.md"]
    assert memory.ingest(vault).skipped == []
    assert memory.search("again")[0].text == "word again"


@pytest.mark.parametrize(
    "rules", [b"# caf\xe9\nb.md", "b.md".encode("utf-16"), b"\xef\xbb\xbfb.md\r\n"]
)
def test_an_ignore_file_in_any_encoding_lets_nothing_through(memory, vault, rules):
    report = memory.ingest(
        vault.fill({"a.md": "word", "dir/b.md": "word", "dir/.recallignore": rules})
    )
    assert indexed(memory, vault) == ["a.md"]
    assert any(".recallignore" in it.reason for it in report.skipped)


def test_a_root_that_the_dotfiles_ignore_whole_is_read(memory, vault):
    vault.fill({".git/HEAD": "", ".gitignore": "*", "logs/deep/a.md": "The heron."})
    assert memory.ingest(vault.path / "logs/deep").files == 1
