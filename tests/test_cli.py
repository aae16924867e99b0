import os
import re
import sys

import pytest

HIT_FIELDS = "id source wing room title heading date line_start line_end turn speaker text"
HIT_FIELDS += " kind agent page score gone"


def test_ingest_search_show_status(run, household):
    before = sorted(household.path.rglob("*"))
    assert run("ingest", household).out.startswith("Indexed 3 files in 4 drawers")
    assert sorted(household.path.rglob("*")) == before

    found = run("hybrid-search", "oven temperature", "--top-k", 2, "--json").json
    assert list(found) == ["query", "results", "weak", "notes"]
    assert [list(hit) for hit in found["results"]] == [HIT_FIELDS.split()] * 2
    assert run("search", "oven", "temperature", "--top-k", 2, "--json").json == found

    hit_id = found["results"][0]["id"]
    assert "rye flour" in run("show", hit_id).out
    assert "rye flour" not in run("show", hit_id, "--neighbors", 0).out
    assert "└─ " in run("status").out
    status = run("status", "--json").json
    assert [status[name] for name in ("files", "drawers", "embedded", "skipped")] == [3, 4, 4, []]
    assert run("verify").status == 0


def test_piped_hits_are_plain(run, household):
    household.write("trap.md", "The chain \x1b[2J\x1b]0;title\x07 rattles.")
    run("ingest", household)
    out = run("lexical-search", "chain").out
    assert f"{household.path / 'garage' / 'bicycle.md'}:1" in out
    assert "3  The chain needs oil" in out
    assert "\x1b" not in out


def test_hits_in_a_terminal_are_linked_and_highlighted(run, household, monkeypatch):
    run("ingest", household)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    out = run("search", "chains").out
    assert f"\x1b]8;;{(household.path / 'garage/bicycle.md').as_uri()}" in out
    assert re.search(r"The (\x1b\[\d+m)+chain\x1b\[0m needs", out)


def test_finding_nothing_is_no_failure(run):
    outcome = run("search", "anything", "--json")
    assert (outcome.status, outcome.json["results"], outcome.json["weak"]) == (0, [], True)
    assert "recall ingest" in outcome.json["notes"][0]


def test_a_query_may_look_like_an_option(run, vault):
    run("ingest", vault.fill({"a.md": "Pass --dry-run first."}))
    assert len(run("search", "--dry-run", "--json").json["results"]) == 1


def test_searching_a_folder_keeps_it_out_of_the_index(run, household):
    assert (
        run("search", "oil", "--in", household, "--json").json["results"][0]["title"] == "Bicycle"
    )
    household.write("new.md", "Quinces ripen late.")
    assert run("search", "quince", "--in", household, "--json").json["results"][0]["title"] == "new"
    assert run("status", "--json").json["files"] == 0


def test_home_goes_before_or_after_the_command(run, household, tmp_path, home):
    run("--home", tmp_path / "other", "ingest", household)
    assert run("status", "--home", tmp_path / "other", "--json").json["files"] == 3
    assert not home.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ingest", "no/such/folder"], "does not exist"),
        (["ingest", ""], "does not exist"),
        (["search", ""], "empty"),
        (["search", "x", "--since", "2024-13-01"], "calendar"),
        (["search", "x", "--top-k", "0"], "--top-k"),
        (["search", "x", "--wign", "notes"], "No such option: --wign"),
        (["search"], "Missing argument"),
        (["show", "xyz"], "not a drawer's id"),
        (["serach"], "search"),
    ],
)
def test_wrong_usage_is_one_line_and_changes_nothing(run, home, arguments, message):
    outcome = run(*arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err
    assert not home.exists()


def test_an_unwritable_home(run, household):
    outcome = run("ingest", household, "--home", household.path / "2024-06-01.md" / "home")
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert "Cannot write" in outcome.err


def test_a_legacy_console_does_not_crash(run, spawn, vault):
    run("ingest", vault.fill({"a.md": "Лиса 🦊 fox"}))
    env = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    assert b"fox" in spawn("search", "fox", env=env).communicate()[0]
    assert "Лиса 🦊".encode() in spawn("search", "fox", "--json", env=env).communicate()[0]


def test_a_usage_error_repeats_no_password(run):
    failed = run("status", "postgresql://ana:hunter2@db/team?password=hunter2")
    assert failed.status == 2
    assert "postgresql://ana:***@db" in failed.err
    assert "hunter2" not in failed.err


def test_the_help_fits_a_screen_and_starts_with_search(run):
    lines = run("--help").out.splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert lines[4].split()[:2] == ["Find", "search"]


def test_the_shell_completes_commands_and_options(spawn):
    def completed(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        process = spawn(env={**os.environ, **words, "_RECALL_COMPLETE": "complete_bash"}, text=True)
        return process.communicate(timeout=60)[0].split()

    assert completed("recall rem") == ["remember"]
    assert completed("recall search --to") == ["--top-k"]
    assert completed("recall connect cod") == ["codex"]


def test_the_settings_may_hold_no_password(run, home):
    home.mkdir()
    (home / "config.toml").write_text('remote = "postgresql://ana:hunter2@127.0.0.1:1/team"')
    refused = run("status")
    assert (refused.status, "hunter2" in refused.err, ".pgpass" in refused.err) == (1, False, True)
