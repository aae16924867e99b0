import io
import json
import zipfile
from datetime import UTC, datetime

import pytest

from recall.ingest.readers.conversations import arrays
from recall.types import Turn

NEW_YEAR = datetime(2026, 1, 1, tzinfo=UTC)


def node(parent, role, text, kind="text", **fields):
    words = {"parts": [{"asset_pointer": "x"}, text]} if "text" in kind else {"text": text}
    content = {"content_type": kind, **words}
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, **fields}}


def chatgpt(key="c1", current="a", **nodes):
    mapping = {"root": {"parent": None, "message": None}, "a": node("root", "user", "hi"), **nodes}
    about = {"id": key, "title": "Trip", "create_time": NEW_YEAR.timestamp()}
    return {**about, "mapping": mapping, "current_node": current}


def claude(*messages):
    about = {"uuid": "k1", "name": "Trip", "created_at": "2026-01-01T00:00:00Z"}
    return {**about, "chat_messages": list(messages)}


def test_chatgpt_gives_the_visible_branch(disk):
    cited = 'Go to \ue200entity\ue202["city","Porto",0]\ue201.\ue200cite\ue202turn0\ue201【3†a】'
    conversation = chatgpt(
        current="g",
        abandoned=node("a", "assistant", "Go to Faro."),
        b=node("a", "assistant", "hm", "thoughts"),
        c=node("b", "user", "x", metadata={"is_visually_hidden_from_conversation": True}),
        d=node("c", "assistant", "6 * 7", "code", recipient="python"),
        e=node("d", "tool", "42", "execution_output"),
        f=node("e", "system", "Be brief."),
        g=node("f", "assistant", cited, "multimodal_text", create_time=1767229200.0),
    )
    file = disk.write("anything.json", [conversation])
    [trip] = disk.read(file)
    assert (trip.key, trip.agent, trip.title) == ("c1", "chatgpt", "Trip")
    assert trip.turns == [
        Turn("user", "hi", NEW_YEAR, "a"),
        Turn("tool", "42", NEW_YEAR, "e:output", tool=True),
        Turn("assistant", "Go to Porto.", NEW_YEAR.replace(hour=1), "g"),
    ]
    assert (file.warnings, file.offset) == ([], 0)


@pytest.mark.parametrize(("current", "parent"), [("b", "b"), ("b", "gone"), (None, "root")])
def test_chatgpt_survives_a_broken_tree(disk, current, parent):
    nodes = {"a": node(parent, "user", "hi"), "b": node("a", "assistant", "ho")}
    file = disk.write("c.json", [chatgpt(current=current, **nodes)])
    assert disk.said(file) == [("user", "hi"), ("assistant", "ho")]


def test_a_time_in_milliseconds_is_understood(disk):
    conversation = chatgpt(a=node("root", "user", "hi", create_time=1767229200000))
    [trip] = disk.read(disk.write("c.json", [conversation]))
    assert trip.turns[0].time == NEW_YEAR.replace(hour=1)


def test_claude_prefers_blocks_and_drops_abandoned_retries(disk):
    blocks = [
        {"type": "thinking", "thinking": "hm"},
        {"type": "tool_use", "name": "recall:search", "input": {"query": "x"}},
        {"type": "tool_result", "content": [{"type": "text", "text": "an answer"}]},
        {"type": "tool_use", "name": "weather", "input": {"city": "Porto"}},
        {"type": "tool_result", "content": [{"type": "text", "text": "rain"}]},
        {"type": "text", "text": "Pack a coat."},
    ]
    files = [{"file_name": name, "extracted_content": "day one"} for name in ("plan.txt", ".env")]
    filler = "hi\n```\nThis block is not supported on your current device yet.\n```"
    reply = {"sender": "assistant", "parent_message_uuid": "m1"}
    conversation = claude(
        {"uuid": "m1", "sender": "human", "text": filler, "content": [], "attachments": files},
        {"uuid": "m2", "text": "A retry.", **reply},
        {"uuid": "m3", "text": "hm Pack a coat.", "content": blocks, **reply},
    )
    [trip] = disk.read(disk.zip({"conversations.json": [conversation]}))
    assert (trip.key, trip.agent, trip.title) == ("k1", "claude-ai", "Trip")
    assert [(turn.speaker, turn.text) for turn in trip.turns] == [
        ("user", "hi"),
        ("tool", "plan.txt\n\nday one"),
        ("assistant", "Pack a coat."),
        ("tool", "weather: city=Porto"),
        ("tool", "rain"),
    ]
    assert {turn.time for turn in trip.turns} == {NEW_YEAR}


def test_a_newer_split_export_keeps_keys_and_ids(disk):
    [older] = disk.read(disk.write("conversations.json", [chatgpt()]))
    members = {
        "x/conversations-000.json": [chatgpt("c0")],
        "x/conversations-001.json": [chatgpt(current="b", b=node("a", "assistant", "ho"))],
        "x/shared_conversations.json": [chatgpt("shared")],
        "__MACOSX/x/._conversations-000.json": b"\0",
    }
    _, newer = disk.read(disk.zip(members))
    assert (newer.key, newer.turns[:-1]) == (older.key, older.turns)


def test_malformed_conversations_and_messages_cost_no_others(disk):
    broken = chatgpt("c2", "b", b={"parent": "a", "message": {"content": 3}})
    file = disk.write("c.json", [None, chatgpt(key=None), broken, chatgpt()])
    assert [it.key for it in disk.read(file)] == ["c2", "c1"]
    assert file.warnings == ["records left out: 3 malformed"]


def test_half_an_emoji_a_bad_byte_and_deep_nesting_do_not_stop_the_parser(disk):
    text = "\ude00 \\ud83d 😀 \ud83d é" * 9_000
    deep = b"[" * 50_000 + b"]" * 50_000
    data = disk.encoded([chatgpt(a=node("root", "user", text + "BAD"), b={"deep": "DEEP"})])
    file = disk.write("c.json", data.replace(b"BAD", b"\xff").replace(b'"DEEP"', deep))
    assert disk.said(file) == [("user", "? \\ud83d 😀 ? é" * 9_000 + "\ufffd")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_saved_again_on_windows(disk, encoding):
    text = json.dumps([chatgpt()], indent=2).replace("\n", "\r\n")
    assert disk.said(disk.write("C.JSON", text.encode(encoding))) == [("user", "hi")]


def test_a_truncated_part_gives_what_it_can_and_costs_no_other(disk):
    cut = disk.encoded([chatgpt("c1"), chatgpt("c2")])[:-30]
    file = disk.zip({"conversations-000.json": cut, "conversations-001.json": [chatgpt("c3")]})
    assert disk.until_refused(file, "conversations-000.json is damaged") == ["c1", "c3"]


def test_a_truncated_zip_is_refused(disk):
    data = disk.zip({"conversations.json": [chatgpt()]}).path.read_bytes()
    assert disk.until_refused(disk.write("cut.zip", data[:-30]), "truncated zip") == []


def test_an_encrypted_zip_is_refused(disk):
    data = bytearray(disk.zip({"conversations.json": [chatgpt()]}).path.read_bytes())
    data[data.index(b"PK\1\2") + 8] |= 1
    assert disk.until_refused(disk.write("locked.zip", bytes(data)), "encrypted") == []


def test_a_zip_whose_expansion_cannot_be_bounded_is_refused(disk):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("conversations.json", "[]")
    assert disk.until_refused(disk.write("export.zip", packed.getvalue()), "unpack it") == []


def test_a_zip_expands_only_so_far(disk):
    file = disk.zip({"conversations.json": b" " * 51_000_000})
    assert disk.until_refused(file, "more than 200 times") == []


def test_the_size_limit_is_for_one_conversation(disk, monkeypatch):
    monkeypatch.setattr(arrays, "MAX_ITEM_BYTES", 300_000)
    sizes = [100_000] * 5 + [500_000]
    export = [
        chatgpt(f"c{at}", a=node("root", "user", "x" * size)) for at, size in enumerate(sizes)
    ]
    assert len(disk.until_refused(disk.write("c.json", export), "has an item over")) == 5
