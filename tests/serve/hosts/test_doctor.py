import json
import shlex
import shutil

import pytest

from recall.errors import ModelUnavailableError
from recall.serve.doctor import diagnose


@pytest.fixture
def healthy(run, household):
    run("ingest", household)
    run("connect", "claude-code", "--hooks", "--wing", "notes")
    assert run("doctor").status == 0


def lose_the_program(user, **_):
    for file in (user / ".claude.json", user / ".claude/settings.json"):
        file.write_text(file.read_text().replace("bin/recall", "gone/recall"))


def lose_a_hook(user, **_):
    settings = json.loads((file := user / ".claude/settings.json").read_text())
    del settings["hooks"]["Stop"]
    file.write_text(json.dumps(settings))


def lose_the_server(user, **_):
    (user / ".claude.json").unlink()


def damage_the_index(home, **_):
    (home / "index.db").write_bytes(b"damage" * 1000)


def leave_out_vectors(run, new_vault, **_):
    run("ingest", "--no-vectors", new_vault("more").fill({"a.md": "More text."}))


def lose_a_root(run, new_vault, **_):
    run("ingest", drive := new_vault("drive").fill({"a.md": "More text."}))
    shutil.rmtree(drive)


def fail_a_hook(spawn, **_):
    spawn("hook", "--nonsense").wait()


@pytest.mark.parametrize(
    ("fault", "area"),
    [
        (lose_the_program, "claude-code"),
        (lose_a_hook, "claude-code"),
        (lose_the_server, "claude-code"),
        (damage_the_index, "index"),
        (leave_out_vectors, "model"),
        (lose_a_root, "root"),
        (fail_a_hook, "hooks"),
    ],
)
def test_the_command_that_it_gives_mends_the_fault(
    healthy, fault, area, run, user, home, new_vault, spawn
):
    fault(run=run, user=user, home=home, new_vault=new_vault, spawn=spawn)
    report = run("doctor", "--json")
    (finding,) = (it for it in report.json["findings"] if not it["ok"])
    assert (report.status, finding["area"]) == (1, area)
    assert run(*shlex.split(finding["fix"])[1:]).status == 0
    assert run("doctor").status == 0
    assert "--wing notes" in (user / ".claude/settings.json").read_text()


def test_one_fault_hides_no_other(run, write, home):
    write(".codex/config.toml", "[broken")
    write(".cursor/mcp.json", "{}")
    report = run("doctor")
    for text in ("$ recall init", "config.toml cannot be parsed", "$ recall connect cursor"):
        assert text in report.out
    assert not home.exists()


def test_a_model_that_does_not_load_is_a_fault(healthy, memory, model, monkeypatch):
    def fail(query):
        raise ModelUnavailableError("The model is not on this machine")

    monkeypatch.setattr(model, "embed_query", fail)
    faults = [(it.area, it.fix) for it in diagnose(memory).findings if not it.ok]
    assert faults == [("model", "recall sync")]


def test_a_broken_configuration_is_a_finding(healthy, run, home):
    (home / "config.toml").write_text("trace = maybe")
    assert "config.toml" in run("doctor", "--json").json["findings"][0]["detail"]
