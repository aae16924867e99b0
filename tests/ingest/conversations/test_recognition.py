import json

import pytest

from recall.ingest.readers.conversations import READERS

LINE = {"type": "user", "message": {"role": "user", "content": "hi"}, "sessionId": "s1"}


def claimed(file):
    return any(reader.recognises(file) for reader in READERS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pasted.md", LINE),
        ("pasted.TXT", LINE),
        ("links.org", b"[[a link]] and {braces}"),
        ("main.c", b"{ int mapping; }"),
        ("empty.py", b""),
        ("book.ipynb", {"cells": []}),
        ("board.canvas", {"nodes": []}),
        ("chat.html", b"<html>not beside an export</html>"),
    ],
)
def test_other_readers_files_are_left_to_them(disk, name, content):
    assert not claimed(disk.write(name, content))


def test_a_word_document_is_no_export(disk):
    assert not claimed(disk.zip({"word/document.xml": b"<w/>"}, "letter.docx"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("package.json", {"name": "app", "type": "module"}),
        ("fields.json", [{"mapping": {"a": "b"}}]),
        ("types.json", {"type": ["user"], "message": {}}),
        ("history.jsonl", {"session_id": "th1", "ts": 1, "text": "fix it"}),
        ("exec.jsonl", {"type": "item.completed", "item": {"type": "agent_message"}}),
        ("deep.json", b"[" * 100_000),
        ("empty.jsonl", b""),
        ("plain.jsonl.zst", b"not compressed"),
    ],
)
def test_an_unknown_layout_is_reported(disk, name, content):
    assert disk.until_refused(disk.write(name, content), "^not a known transcript") == []


@pytest.mark.parametrize("member", ["photo.jpg", "conversations.json"])
def test_an_unknown_zip_is_reported(disk, member):
    assert disk.until_refused(disk.zip({member: [{"id": 1}]}), "^not a known transcript") == []


def test_an_exports_side_files_say_what_they_are(disk):
    disk.write("conversations-000.json", [])
    for name in ("chat.html", "user.json"):
        assert disk.until_refused(disk.write(name, b"{}"), "side file of a chat export") == []


@pytest.mark.parametrize("name", ["a.jsonl", "A.JSONL", "a.jsonl.bak", "a.json", "no-suffix"])
def test_a_log_is_known_by_its_content(disk, name):
    data = b"\xef\xbb\xbf" + disk.lines([LINE]).replace(b"\n", b"\r\n\r\n")
    assert disk.said(disk.write(name, data)) == [("user", "hi")]


def test_the_first_line_may_be_very_long_or_damaged(disk):
    long = {**LINE, "message": {"role": "user", "content": "word " * 50_000}}
    assert disk.said(disk.log([long])) == [("user", ("word " * 50_000).strip())]
    assert disk.said(disk.write("a.jsonl", b'{"ty\n' + disk.lines([LINE]))) == [("user", "hi")]


def test_a_log_in_utf16_is_refused_with_the_remedy(disk):
    file = disk.write("a.jsonl", json.dumps(LINE).encode("utf-16"))
    assert disk.until_refused(file, "save it as UTF-8") == []


def test_an_endless_number_or_a_null_character_costs_no_turn(disk):
    header = {"id": "t", "cwd": "/src\0/app", "subagent_history_start_ordinal": float("inf")}
    said = {"type": "event_msg", "payload": {"type": "user_message", "message": "kept"}}
    [thread] = disk.read(disk.log([{"type": "session_meta", "payload": header}, said]))
    assert (thread.folder, [turn.text for turn in thread.turns]) == ("/src/app", ["kept"])
