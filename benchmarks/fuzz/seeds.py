"""A sound input of each kind, for the fuzzer to start from."""

from typing import Any

NOTES = [
    "---\ntitle: A\ntags: [a, '#b']\naliases:\n  - c\ndate: 2024-05-08T10:00\nx: {y: z}\n---\n"
    "# Top\n\nText #tag [[a|b]] ![c](d.png) ^id\n\nSub\n---\n\n```py\n# code\n```\n\n> [!tip] q\n"
    "\n| a | password |\n|---|---|\n| 1 | hunter22 |\n\n<private>x</private> <b>é会</b>\n",
    "alias:: a, [[b c]]\n\n- ## One\n\t- two\n\t  id:: 1\n\t\t- ### Three\n\t\t-\n- tags:: d\n",
    "---\nexcalidraw-plugin: parsed\n---\n## Text Elements\na ^b\n%%\n## Drawing\n```json\n{}\n```",
]
QUERIES = ['"a phrase" C++ load_config v3.12.1', "what's “会议” 지난달", "il y a «deux» -x"]
DATES = [
    *("2024-05-08T10:00:00+02:00", "8th of May 2024", "2024年5月8日", "13/02/2024", "in 1999"),
    *("three weeks ago", "last weekend", "the past 10 years", "20240508", "mid-sept"),
]

_TIME = "2026-03-01T09:00:00Z"
_TEXT = [{"type": "text", "text": "words"}]
_CALL = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "ls", "todos": [{}]}}
_RESULT = {"type": "tool_result", "tool_use_id": "t", "content": _TEXT}
_CLAUDE = {"uuid": "u", "sessionId": "s", "cwd": "/a", "timestamp": _TIME, "isSidechain": False}
_CODEX = {"timestamp": _TIME, "ordinal": 2}
_GEMINI = {"id": "m", "timestamp": _TIME, "content": _TEXT}
_CHATGPT = {
    "author": {"role": "user"},
    "create_time": 1.7e9,
    "recipient": "all",
    "content": {"content_type": "text", "parts": ["words"]},
    "metadata": {},
}

# The lines of each agent's log, and the items of each service's export.
LOGS: list[list[Any]] = [
    [
        {"type": "user", **_CLAUDE, "message": {"role": "user", "content": "words"}},
        {"type": "assistant", **_CLAUDE, "message": {"content": [*_TEXT, _CALL, _RESULT]}},
        {"attachment": {"type": "queued_command", "prompt": "more", "commandMode": "prompt"}},
        {"type": "custom-title", "customTitle": "A title", "forkedFrom": {"sessionId": "o"}},
    ],
    [
        {
            "type": "session_meta",
            "payload": {"id": "s", "cwd": "/a", "subagent_history_start_ordinal": 1},
        },
        *(
            {"type": kind, **_CODEX, "payload": payload}
            for kind, payload in [
                ("response_item", {"type": "message", "role": "user", "content": _TEXT}),
                ("event_msg", {"type": "user_message", "message": "words"}),
                ("event_msg", {"type": "item_completed", "item": {"type": "AgentMessage"}}),
                ("response_item", {"type": "function_call", "name": "a", "arguments": "{}"}),
                ("response_item", {"type": "function_call_output", "output": "b", "call_id": "c"}),
            ]
        ),
    ],
    [
        {"sessionId": "s", "projectHash": "h", "kind": "main"},
        {"type": "user", **_GEMINI},
        {"type": "gemini", **_GEMINI, "toolCalls": [{"name": "a", "args": {}, "result": _TEXT}]},
        {"$set": {"summary": "A title", "sessionId": "t", "messages": [{"type": "user"}]}},
        {"$rewindTo": "m"},
    ],
]
EXPORTS: list[list[Any]] = [
    [
        {
            "id": "c",
            "title": "A title",
            "current_node": "b",
            "mapping": {"a": {"message": _CHATGPT}, "b": {"parent": "a", "message": _CHATGPT}},
        }
    ],
    [
        {
            "uuid": "c",
            "created_at": _TIME,
            "chat_messages": [
                {"uuid": "a", "sender": "human", "content": [*_TEXT, _CALL, _RESULT]},
                {"sender": "assistant", "text": "b", "attachments": [{"extracted_content": "c"}]},
            ],
        }
    ],
    [
        {"type": "message", "ts": "1.5", "user": "U", "text": "<@U> <a:b|c>", "subtype": None},
        {"type": "message", "ts": "2", "thread_ts": "1.5", "bot_id": "B", "attachments": _TEXT},
    ],
]
