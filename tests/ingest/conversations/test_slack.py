from datetime import UTC, datetime

import pytest

ROOT = "1767225600.000200"


def message(ts, text, **fields):
    return {"type": "message", "user": "U1", "ts": ts, "text": text, **fields}


LISTS = {
    "users.json": [
        {"id": "U1", "name": "ana", "real_name": "Ana Reis", "profile": {"display_name": ""}},
        {"id": "U2", "name": "bo", "real_name": "Bo Li", "profile": {"display_name": "Bo"}},
    ],
    "channels.json": [{"id": "C1", "name": "café"}],
    "dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
    "integration_logs.json": [{"user_id": "U1"}],
}
DAYS = {
    "café/2026-01-01.json": [
        message("1767225500.000100", "late"),
        message("1767225600.000100", "<@U1> has joined", subtype="channel_join"),
        message(ROOT, "Ship it?", thread_ts=ROOT),
        message("1767225700.000100", "Lunch?", user="U2"),
    ],
    "café/2026-01-02.json": [
        message("1767312000.000100", "Yes.", user="U2", thread_ts=ROOT, subtype="thread_broadcast")
    ],
    "D1/2026-01-01.json": [message(ROOT, "psst")],
}


def test_threads_and_days_are_conversations(disk):
    file = disk.zip({f"acme/{name}": content for name, content in (LISTS | DAYS).items()})
    transcripts = disk.read(file)
    found = {
        key: [(turn.speaker, turn.text) for turn in turns]
        for key, (_, _, turns) in disk.merged(transcripts).items()
    }
    assert found == {
        "C1/2025-12-31": [("Ana Reis", "late")],
        f"C1/{ROOT}": [("Ana Reis", "Ship it?"), ("Bo", "Yes.")],
        "C1/2026-01-01": [("Bo", "Lunch?")],
        "D1/2026-01-01": [("Ana Reis", "psst")],
    }
    assert {(it.agent, it.room) for it in transcripts} == {
        ("slack", "café"),
        ("slack", "Ana Reis, Bo"),
    }
    first = transcripts[0].turns[0]
    assert (first.id, first.time) == (ROOT, datetime(2026, 1, 1, 0, 0, 0, 200, UTC))
    assert file.warnings == []


def test_unpacked_equals_zipped(disk):
    files = {name: disk.write(name, content) for name, content in (LISTS | DAYS).items()}
    unpacked = [transcript for name in sorted(DAYS) for transcript in disk.read(files[name])]
    assert unpacked == disk.read(disk.zip(LISTS | DAYS))
    for name in LISTS:
        assert disk.until_refused(files[name], "side file") == []


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("<@U2> see <https://example.com|the plan>", "@Bo see the plan (https://example.com)"),
        ("<#C1> <#C9|old> <@U9> <!here> <!subteam^S1|@ops>", "#café #old @U9 @here @ops"),
        ("&lt;@U2&gt; &amp;lt; &quot;", "<@U2> &lt; &quot;"),
        ("a <b>bot</b>", "a <b>bot</b>"),
        ("<mailto:a@example.com|a@example.com> <https://a.b>", "a@example.com https://a.b"),
    ],
)
def test_markup_reads_as_it_was_shown(disk, text, seen):
    file = disk.zip(LISTS | {"café/2026-01-01.json": [message(ROOT, text)]})
    assert disk.said(file) == [("Ana Reis", seen)]


def test_bots_speak_and_odd_messages_are_counted(disk):
    bot = {"type": "message", "subtype": "bot_message", "username": "ci", "text": ""}
    section = {"type": "section", "text": {"type": "mrkdwn", "text": "Deployed"}}
    day = [
        {**bot, "ts": "1.1", "attachments": [{"title": "Build failed", "fallback": "x"}]},
        message("never", "lost"),
        message("1.2", "new", subtype="hologram"),
        {**bot, "ts": "1.3", "blocks": [section]},
    ]
    file = disk.write("ops/2026-01-01.json", day)
    assert disk.said(file) == [("ci", "Build failed"), ("ci", "Deployed")]
    assert file.warnings == ['records left out: 1 malformed, 1 of unknown type "hologram"']
