import hashlib
import json

import pytest

HEADER = {"sessionId": "g1", "projectHash": hashlib.sha256(b"/src/app").hexdigest()}


def message(key, kind, content, **fields):
    return {
        "id": key,
        "timestamp": "2026-03-01T09:00:00Z",
        "type": kind,
        "content": content,
        **fields,
    }


def tool(name, arguments, output, **fields):
    result = [{"functionResponse": {"name": name, "response": {"output": output}}}]
    return {"name": name, "args": arguments, "result": result, **fields}


TOOLS = [
    tool("run_shell_command", {"command": "ls"}, "a.py"),
    tool("mcp_recall_search", {"query": "x"}, "an answer"),
    tool("search", {"query": "x"}, "an answer", displayName="search (recall MCP Server)"),
    tool("read_file", {"absolute_path": "/src/app/.env"}, "PIN=1234"),
]
MESSAGES = [
    message("m0", "user", "<session_context>the folder's files</session_context>"),
    message("m1", "user", [{"text": "fix it"}, {"text": "<hook_context>notes</hook_context>"}]),
    message("m2", "info", "Signed in."),
    message("m3", "gemini", {"text": "Done."}, thoughts=[{"subject": "hm"}], toolCalls=TOOLS),
]
LOG = [
    HEADER,
    *MESSAGES[:3],
    message("m3", "gemini", "Do"),
    MESSAGES[3],
    {"$set": {"summary": "A fix"}},
    {"$patch": {"updates": [{"id": "m1", "content": "shortened"}], "removeIds": ["m3"]}},
    message("m4", "user", "<state_snapshot>All that was said so far.</state_snapshot>"),
]


def test_a_log_is_replayed(disk):
    file = disk.log(LOG)
    [session] = disk.read(file)
    assert (session.key, session.agent, session.title) == ("g1", "gemini", "A fix")
    assert [(turn.speaker, turn.text) for turn in session.turns] == [
        ("user", "fix it"),
        ("assistant", "Done."),
        ("tool", "run_shell_command: ls"),
        ("tool", "a.py"),
        ("tool", "read_file: /src/app/.env"),
    ]
    assert file.warnings == []


def test_the_json_twin_is_the_same_session_and_gives_way(disk):
    whole = json.dumps({**HEADER, "messages": MESSAGES, "summary": "A fix"}, indent=2).encode()
    file = disk.write("session.json", whole)
    assert (disk.read(file), file.offset) == (disk.read(disk.log(LOG)), 0)
    disk.log(LOG, "session.jsonl")
    assert disk.until_refused(file, "superseded by the .jsonl") == []


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ({"$rewindTo": "m3"}, ["fix it", "again"]),
        ({"$rewindTo": "m2"}, ["fix it", "again"]),
        ({"$rewindTo": "unknown"}, ["again"]),
    ],
)
def test_a_rewind_takes_back_turns(disk, change, left):
    records = [*LOG, change, message("m4", "user", "again")]
    assert [text for _, text in disk.said(disk.log(records))] == left


def test_a_shortened_history_loses_nothing(disk):
    shortened = {"$set": {"messages": [message("m9", "gemini", "In short.")]}}
    records = [HEADER, MESSAGES[1], shortened]
    assert disk.said(disk.log(records)) == [("user", "fix it"), ("assistant", "In short.")]
    disk.assert_same_in_instalments(records)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tmp/app/.project_root", b"/src/app\n"),
        ("projects.json", {"projects": {"/src/other": "other", "/src/app": "renamed"}}),
    ],
)
@pytest.mark.parametrize("session", ["session-1.jsonl", "parent/child.jsonl"])
def test_the_folder_is_found_beside_the_session(disk, name, content, session):
    disk.write(name, content)
    assert disk.read(disk.log(LOG, f"tmp/app/chats/{session}"))[0].folder == "/src/app"
