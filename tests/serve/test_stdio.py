"""The MCP server's streams and home, in the surroundings that hosts start it in."""

import json
import os
import subprocess
import sys

import pytest

NOISY = """
import os
from recall import cli, library

search = library.Library.search
library.Library.search = lambda *a, **k: os.write(1, b"a native warning\\n") and search(*a, **k)
cli.main()
"""
HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}


def test_stdout_holds_only_utf8_messages_whatever_a_library_prints(memory):
    memory.add_document("fox", "Лиса 🦊")
    memory.close()
    server = subprocess.Popen(
        [sys.executable, "-c", NOISY, "mcp"],
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        env={**os.environ, "PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"},
    )

    def send(method, **fields):
        message = {"jsonrpc": "2.0", "method": method, **fields}
        server.stdin.write(json.dumps(message, ensure_ascii=False).encode() + b"\n")
        server.stdin.flush()
        return "id" in fields and json.loads(server.stdout.readline().decode())["result"]

    try:
        send("initialize", id=1, params=HELLO)
        send("notifications/initialized")
        found = send("tools/call", id=2, params={"name": "search", "arguments": {"query": "лиса"}})
    finally:
        out, err = server.communicate(timeout=60)
    assert found["structuredContent"]["results"][0]["text"] == "Лиса 🦊"
    assert (out, b"a native warning" in err) == (b"", True)


@pytest.mark.skipif(os.name != "posix", reason="needs the user database")
def test_the_default_home_is_the_same_without_any_variable():
    import pwd

    command = [sys.executable, "-c", "from recall import home; print(home.locate(None))"]
    own = {"HOME": pwd.getpwuid(os.getuid()).pw_dir}
    assert subprocess.check_output(command, env={}) == subprocess.check_output(command, env=own)
