import json
import os
import shlex
import subprocess
import tomllib

import pytest

from recall.serve.hosts import jsonc

FILES = {
    ("claude-code", "user"): (".claude.json", "mcpServers"),
    ("claude-code", "project"): ("project/.mcp.json", "mcpServers"),
    ("codex", "user"): (".codex/config.toml", "mcp_servers"),
    ("codex", "project"): ("project/.codex/config.toml", "mcp_servers"),
    ("gemini", "user"): (".gemini/settings.json", "mcpServers"),
    ("gemini", "project"): ("project/.gemini/settings.json", "mcpServers"),
    ("cursor", "user"): (".cursor/mcp.json", "mcpServers"),
    ("cursor", "project"): ("project/.cursor/mcp.json", "mcpServers"),
    ("claude-desktop", "user"): ("Claude/claude_desktop_config.json", "mcpServers"),
    ("vscode", "user"): ("Code/User/mcp.json", "servers"),
    ("vscode", "project"): ("project/.vscode/mcp.json", "servers"),
}
GEMINI, CODEX = ".gemini/settings.json", ".codex/config.toml"
COMMENTED = """\
// my settings
{
\t"theme": "dunkel, grün", /* for now */
\t"mcpServers": {
\t\t"other": { "url": "https://example.com//x", "token": "hush" }, // at work
\t},
\t"hooks": {
\t\t"SessionStart": [
\t\t\t{ "hooks": [{ "type": "command", "command": "echo recall hook | say" }] } // mine
\t\t]
\t}
}
"""
TABLES = """\
model = "o4"  # for now
[mcp_servers.other]
command = "other"

# at work
[profiles.work]
model = "o5"
"""


def parsed(file):
    text = file.read_bytes().decode(json.detect_encoding(file.read_bytes()))
    return tomllib.loads(text) if file.suffix == ".toml" else jsonc.loads(text)


def files_of(user):
    return {it: it.read_bytes() for it in user.rglob("*") if it.is_file()}


@pytest.mark.parametrize(("host", "scope"), FILES)
def test_each_host_gets_its_entry_once_and_loses_it_again(run, user, home, host, scope):
    name, key = FILES[host, scope]
    assert run("connect", host, "--scope", scope).status == 0
    entry = parsed(user / name)[key]["recall"]
    assert entry["args"] == ["mcp", "--home", str(home), "--agent", host]
    assert os.path.isabs(entry["command"])
    assert run("connect", host, "--scope", scope, "--json").json["changes"] == []
    run("connect", host, "--scope", scope, "--remove")
    assert files_of(user) == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("host", "name", "text"), [("gemini", GEMINI, COMMENTED), ("codex", CODEX, TABLES)]
)
def test_the_rest_of_a_file_stays_byte_for_byte(run, write, host, name, text, newline, encoding):
    file = write(name, before := text.replace("\n", newline).encode(encoding))
    assert run("connect", host, "--hooks").status == 0
    after = file.read_bytes().decode(encoding)
    assert "recall" in parsed(file)[FILES[host, "user"][1]]
    assert after.count(newline) == after.count("\n")
    assert all(line.rstrip(",").split("] }")[0] in after for line in text.splitlines())
    run("connect", host, "--remove")
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers = { other = { command = "x" } }\n',
        'mcp_servers.other.command = "x"\nmodel = "o4"\n',
        '[mcp_servers]\nother = { command = "x" }',
        '[mcp_servers.a]\ncommand = "x"\n[tui]\n[mcp_servers.b]\ncommand = "y"\n',
    ],
)
def test_other_layouts_of_toml_keep_their_meaning(run, write, text):
    file = write(CODEX, text)
    run("connect", "codex")
    run("connect", "codex", "--read-only")
    settings = parsed(file)
    assert "--read-only" in settings["mcp_servers"].pop("recall")["args"]
    assert settings == tomllib.loads(text)
    run("connect", "codex", "--remove")
    assert parsed(file) == tomllib.loads(text)


def test_what_the_user_added_to_the_entry_stays_until_it_is_removed(run, write):
    ours = '[mcp_servers.recall]\ncommand = "recall"\nargs = ["mcp"]\n'
    ours += '[mcp_servers.recall.env]\nA = "1"\n'
    file = write(CODEX, ours + (rest := "\n# at work\n[profiles.work]\n"))
    run("connect", "codex")
    entry = parsed(file)["mcp_servers"]["recall"]
    assert (entry["env"], entry["args"][1]) == ({"A": "1"}, "--home")
    run("connect", "codex", "--remove")
    assert file.read_text() == rest


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (".claude.json", '{"a": ', "cannot be parsed"),
        (".claude.json", b'{"a": "\xe9"}', "cannot be parsed"),
        (".claude.json", "[]", "no table at the top"),
        (".claude.json", '{"mcpServers": {"recall": {"url": "x"}}}', "another server"),
        (".claude/settings.json", '{"hooks": {"Stop": {}}}', "no list at hooks.Stop"),
        (CODEX, "[mcp_servers", "cannot be parsed"),
        (".codex/hooks.json", "hooks:", "cannot be parsed"),
    ],
)
def test_a_file_that_cannot_be_used_leaves_all_untouched(run, write, user, name, content, cause):
    write(name, content)
    before = files_of(user)
    refused = run("connect", "codex" if "codex" in name else "Claude Code", "--hooks")
    assert (refused.status, refused.err.count("\n")) == (1, 1)
    assert cause in refused.err
    assert files_of(user) == before


def test_a_dry_run_shows_only_its_own_lines(run, write):
    file = write(GEMINI, COMMENTED)
    shown = run("connect", "gemini", "--dry-run").out
    assert '+\t\t"recall": {' in shown
    assert "hush" not in shown
    assert file.read_text("utf-8") == COMMENTED


def test_a_linked_file_stays_a_link_with_its_permissions(run, write, user):
    (target := write("dotfiles/claude.json", '{"a": 1}')).chmod(0o640)
    (user / ".claude.json").symlink_to(target)
    run("connect", "claude-code")
    assert "recall" in parsed(target)["mcpServers"]
    assert target.stat().st_mode & 0o777 == 0o640


def test_it_says_which_wings_are_seen_and_confines_the_hooks_too(run, user, memory):
    for wing in ("diary", "Work"):
        memory.add_document(wing, "Some text.", wing=wing)
    memory.close()
    assert run("connect", "codex", "--hooks", "--json").json["wings"] == ["Work", "diary"]
    assert "only these wings: Work." in run("connect", "codex", "--wing", "work").out
    hooks = parsed(user / ".codex/hooks.json")["hooks"]
    assert [it[0]["hooks"][0]["command"][-11:] for it in hooks.values()] == ["--wing Work"] * 4
    assert "saw only Work until now" in run("connect", "codex").out
    in_project = run("connect", "codex", "--scope", "project", "--wing", "work").out
    assert "also connected with --scope user, and there sees every wing" in in_project
    assert "the nearest is 'diary'" in run("connect", "codex", "--wing", "dairy").err


@pytest.mark.parametrize(
    ("host", "name", "events", "timeout"),
    [
        ("claude-code", ".claude/settings.json", "UserPromptSubmit Stop PreCompact", 10),
        ("codex", ".codex/hooks.json", "UserPromptSubmit Stop PreCompact", 10),
        ("gemini", GEMINI, "BeforeAgent AfterAgent PreCompress", 10_000),
    ],
)
def test_hooks_have_the_hosts_names_and_run_in_a_shell(run, user, host, name, events, timeout):
    odd = user / "it's a $home"
    assert "save each conversation" in run("connect", host, "--hooks", "--home", odd).out
    hooks = parsed(user / name)["hooks"]
    assert [*hooks] == ["SessionStart", *events.split()]
    (handler,) = hooks["SessionStart"][0]["hooks"]
    assert handler["timeout"] == timeout
    subprocess.run(handler["command"], shell=True, input=b"no event", check=True)
    assert f"The {host} hook failed" in run("doctor", "--home", odd).out


def test_any_other_host_gets_a_snippet(run, user):
    printed = run("connect", "cursr")
    assert printed.json["mcpServers"]["recall"]["args"][0] == "mcp"
    assert "did you mean cursor?" in printed.err
    for wrong in (
        "zed --hooks",
        "zed --remove",
        "cursor --hooks",
        "claude-desktop --scope project",
    ):
        assert run("connect", *shlex.split(wrong)).status == 2
    assert files_of(user) == {}
