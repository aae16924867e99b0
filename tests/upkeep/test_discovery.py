import io
import json

import platformdirs
import pytest


@pytest.fixture
def person(tmp_path, monkeypatch, household, new_vault, new_session):
    for name in ("HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(platformdirs, "user_config_path", lambda *_, **__: tmp_path)
    vaults = {"1": {"path": str(household.path)}, "2": {"path": "/no/longer/there"}}
    (tmp_path / "obsidian.json").write_text(json.dumps({"vaults": vaults}))
    repository = new_vault("shop").fill({".git/HEAD": "", "src/cart.py": "total = 0"})
    new_session(cwd=repository.path).say("Hello.").path.parent.rename(tmp_path / "projects")
    monkeypatch.chdir(repository.path / "src")


def test_init_shows_asks_and_ingests(run, person, home, monkeypatch):
    planned = run("init", "--dry-run", "--json").json
    assert [it["what"] for it in planned["found"]] == [
        "Obsidian vault",
        "Claude Code conversations",
        "this repository",
    ]
    assert (planned["files"], planned["drawers"]) == (5, 6)
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    assert "Index 5 files" in run("init").err
    assert not home.exists()
    assert "Next: recall search" in run("init", "--yes").out
    assert {it["name"]: it["sources"] for it in run("status", "--json").json["wings"]} == {
        "notes": 3,
        "shop": 2,
    }


def test_sources_lists_and_removes_roots(run, household, vault, new_vault):
    run("ingest", household, new_vault("other").fill({"a.md": "Quinces"}))
    assert [it["files"] for it in run("sources", "--json").json["roots"]] == [3, 1]
    assert run("sources", "--remove", household.path / "kitchen").status == 2
    assert len(run("sources", "--remove", household, "--json").json["roots"]) == 1
    assert run("sync", "--json").json["files"] == run("status", "--json").json["sources"] == 1
