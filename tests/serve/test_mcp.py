import asyncio
import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from recall import Recall
from recall.serve.mcp import create_server


def call(home, tool, **arguments):
    async def session():
        async with Client(create_server(lambda: Recall(home))) as client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(session())


@pytest.mark.parametrize("handshake", [{}, {"mode": "legacy"}])
def test_an_agent_gets_what_the_shell_gets(run, home, household, handshake):
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "recall", "mcp", "--home", str(home)],
        env=dict(os.environ),
    )

    async def session():
        async with Client(command, **handshake) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == [
                "search",
                "show",
                "status",
            ]
            assert "search" in client.instructions.lower()
            assert not home.exists()  # so neither the index nor the model has been loaded
            assert (await client.call_tool("status", {})).structured_content["files"] == 0

            run("ingest", household.fill({"fox.md": "Лиса 🦊 in the oven"}))
            reply = await client.call_tool("search", {"query": "oven", "top_k": 3})
            assert json.loads(reply.content[0].text) == reply.structured_content
            expected = run("search", "oven", "--top-k", 3, "--json").json
            expected["results"] = [
                {name: value for name, value in hit.items() if value is not None}
                for hit in expected["results"]
            ]
            assert reply.structured_content == expected

            hit_id = next(hit["id"] for hit in expected["results"] if "Bake" in hit["text"])
            shown = await client.call_tool("show", {"id": hit_id})
            assert "rye flour" in shown.content[0].text

    asyncio.run(session())


def test_replies_are_bounded(run, home, vault):
    text = "".join(f"Filler sentence number {n} goes here. " for n in range(3000))
    run("ingest", vault.fill({"long.md": f"{text} The heron left. {text}"}), "--no-vectors")
    hit = call(home, "search", query="heron").structured_content["results"][0]
    assert "heron" in hit["text"]
    assert len(hit["text"]) < 410
    shown = call(home, "show", id=hit["id"], source=True)
    assert len(shown.content[0].text) < 25_000
    assert hit["id"] in [drawer["id"] for drawer in shown.structured_content["drawers"]]
    assert "Cut for size" in shown.structured_content["notes"][0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"query": "x", "wing": "ntoes"}, "the nearest is 'notes'"),
        ({"query": "x", "wings": ["notes"]}, "no argument 'wings'"),
        ({"query": ""}, "empty"),
    ],
)
def test_errors_reach_the_agent(run, home, household, arguments, message):
    run("ingest", household, "--no-vectors")
    reply = call(home, "search", **arguments)
    assert reply.is_error
    assert message in reply.content[0].text


def test_the_server_ends_with_its_input(spawn):
    process = spawn("mcp", stdin=subprocess.DEVNULL)
    assert process.communicate(timeout=60)[0] == b""
    assert process.returncode == 0
