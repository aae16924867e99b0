import json
import sys
from datetime import UTC, datetime

import pytest

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STARTED = "2026-03-01T09:00:00Z"


def wrapped(kind, payload):
    return {"timestamp": STARTED, "type": kind, "payload": payload}


def message(role, text):
    block = {"type": "output_text" if role == "assistant" else "input_text", "text": text}
    return {"type": "message", "role": role, "content": [block]}


def tool(call, name, arguments, output, **fields):
    output = json.dumps({"output": output, "metadata": {}})
    named = {"name": name, "arguments": json.dumps(arguments), **fields}
    return [
        {"type": "function_call", "call_id": call, **named},
        {"type": "function_call_output", "call_id": call, "output": output},
    ]


ITEMS = [
    message("developer", "hook context"),
    message("user", "# AGENTS.md instructions for /src/app\n\nBe brief."),
    message("user", "<environment_context>\n<cwd>/src/app</cwd>\n</environment_context>"),
    message("user", "<newer_context>x</newer_context>"),
    message("user", "fix it"),
    {"type": "reasoning", "summary": [], "encrypted_content": "abc"},
    *tool("c1", "shell", {"command": ["bash", "-lc", "ls"]}, "a.py"),
    *tool("c2", "shell", {"command": ["bash", "-lc", "recall search x"]}, "an answer"),
    *tool("c3", "search", {"query": "x"}, "an answer", namespace="mcp__recall"),
    *tool("c4", "recall__search", {"query": "x"}, "an answer"),
    message("assistant", "Shall I?"),
    message("user", "yes"),
    message("assistant", "Sure?"),
    message("user", "yes"),
]
SAID = [
    ("user", "fix it"),
    ("tool", "shell: bash -lc ls"),
    ("tool", "a.py"),
    ("assistant", "Shall I?"),
    ("user", "yes"),
    ("assistant", "Sure?"),
    ("user", "yes"),
]


def legacy_event(role, text):
    return {"type": "user_message" if role == "user" else "agent_message", "message": text}


def paginated_event(role, text):
    kind, block = ("UserMessage", "text") if role == "user" else ("AgentMessage", "Text")
    item = {"type": kind, "id": "i", "content": [{"type": block, "text": text}]}
    return {"type": "item_completed", "item": item}


def rollout(event=None, order=1):
    records = [
        wrapped("session_meta", {"id": "th1", "cwd": "/src/app"}),
        wrapped("turn_context", {}),
    ]
    for item in ITEMS:
        twins = [wrapped("response_item", item)]
        if (
            event
            and "role" in item
            and (said := (item["role"], item["content"][0]["text"])) in SAID
        ):
            twins.append(wrapped("event_msg", event(*said)))
        records += twins[::order]
    return records


SHAPES = {
    "bare": [
        {"id": "th1", "timestamp": STARTED, "instructions": None},
        {"record_type": "state"},
        *ITEMS,
    ],
    "items only": rollout(),
    "legacy": rollout(legacy_event),
    "events first": rollout(legacy_event, order=-1),
    "paginated": [{**it, "ordinal": at} for at, it in enumerate(rollout(paginated_event))],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_each_message_once(disk, shape):
    file = disk.log(SHAPES[shape])
    [thread] = disk.read(file)
    assert (thread.key, thread.agent, thread.folder) == ("th1", "codex", "/src/app")
    assert [(turn.speaker, turn.text) for turn in thread.turns] == SAID
    assert {turn.time for turn in thread.turns} == {datetime(2026, 3, 1, 9, tzinfo=UTC)}
    assert file.warnings == []


@pytest.mark.parametrize("shape", SHAPES)
def test_instalments_give_the_same_turns(disk, shape):
    disk.assert_same_in_instalments(SHAPES[shape])


def test_the_event_wins_where_twins_differ(disk):
    records = [
        wrapped("session_meta", {"id": "th1"}),
        wrapped("response_item", message("user", "Open tabs: a.py\n\nfix it")),
        wrapped("event_msg", legacy_event("user", "fix it")),
    ]
    assert disk.said(disk.log(records)) == [("user", "fix it")]
    disk.assert_same_in_instalments(records)


def test_a_subagent_leaves_out_what_it_inherited(disk):
    records = [
        wrapped("session_meta", {"id": "child", "subagent_history_start_ordinal": 3}),
        wrapped("session_meta", {"id": "parent"}),
        wrapped("event_msg", paginated_event("user", "inherited")),
        wrapped("event_msg", paginated_event("user", "its own")),
    ]
    [thread] = disk.read(disk.log([{**it, "ordinal": at} for at, it in enumerate(records)]))
    assert (thread.key, [turn.text for turn in thread.turns]) == ("child", ["its own"])


def test_the_files_of_a_reverted_thread_do_not_overwrite_each_other(disk):
    transcripts = []
    for hour, text in (("10", "first try"), ("11", "second try")):
        said = wrapped("event_msg", legacy_event("user", text))
        said["timestamp"] = f"2026-03-01T{hour}:00:00Z"
        transcripts += disk.read(disk.log([wrapped("session_meta", {"id": "th1"}), said]))
    assert [turn.text for turn in disk.merged(transcripts)["th1"][2]] == ["first try", "second try"]


def test_a_compressed_rollout_equals_its_plain_twin(disk):
    file = disk.write("rollout.jsonl.zst", zstd.compress(disk.lines(SHAPES["legacy"])))
    assert disk.read(file) == disk.read(file) == disk.read(disk.log(SHAPES["legacy"]))
    assert file.offset == 0


def test_a_truncated_compressed_rollout_gives_what_it_can(disk):
    frames = zstd.compress(disk.lines(SHAPES["legacy"])) + zstd.compress(b"{}\n")[:-2]
    assert disk.until_refused(disk.write("a.jsonl.zst", frames), "truncated Zstandard") == ["th1"]


def test_a_compressed_rollout_expands_only_so_far(disk):
    packed = zstd.compress(disk.lines(SHAPES["legacy"])) + zstd.compress(b" " * 1_000_000) * 60
    assert disk.until_refused(disk.write("a.jsonl.zst", packed), "200 times") == ["th1"]
