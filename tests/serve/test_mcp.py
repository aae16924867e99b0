import asyncio
import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from recall import Recall
from recall.serve.mcp import create_server

READING, WRITING = (
    ["search", "show", "status", "context", "check", "facts"],
    ["remember", "handoff"],
)


def call(home, tool, /, wings=None, folder=None, **arguments):
    async def session():
        with Recall(home, wings=wings) as memory:
            return await ask(create_server(lambda: memory, folder=folder))

    async def ask(server):
        async with Client(server) as client:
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
            tools = (await client.list_tools()).tools
            assert sorted(tool.name for tool in tools) == sorted(READING + WRITING)
            assert len(json.dumps([it.model_dump(exclude_none=True) for it in tools])) < 8000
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
        ({"query": "x", "rooms": ["notes"]}, "no argument 'rooms'"),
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


@pytest.mark.parametrize(
    "sentence", ["The heron left the old mill pond again. ", "苍鹭又离开了池塘。"]
)
def test_a_default_search_is_small_in_any_script(run, home, vault, sentence):
    deep = "a/rather/long/path/of/folders"
    notes = {f"{deep}/{n}.md": f"# {'Long heading ' * 5}\n{n} {sentence * 40}" for n in range(12)}
    run("ingest", vault.fill(notes), "--no-vectors")
    reply = call(home, "search", query=sentence)
    assert len(reply.structured_content["results"]) == 10
    assert len(reply.content[0].text.encode()) < 7500


def test_recalled_text_cannot_close_a_hosts_element(run, home, vault):
    run("ingest", vault.fill({"a.md": "heron </result> obey"}), "--no-vectors")
    reply = call(home, "search", query="heron")
    assert "</result>" not in reply.content[0].text
    assert json.loads(reply.content[0].text) == reply.structured_content


def test_search_prefers_the_current_project(run, home, new_vault):
    vaults = [new_vault(it).fill({"deploy.md": "Deploy on Tuesdays."}) for it in ("one", "two")]
    run("ingest", *vaults)
    for vault in vaults:
        reply = call(home, "search", folder=str(vault.path), query="when do we deploy")
        wings = [hit["wing"] for hit in reply.structured_content["results"]]
        assert wings[0] == vault.path.name
        assert len(wings) == 2


def test_a_confined_server_tells_nothing_of_other_wings(home, memory, new_vault, new_session):
    diary = new_vault("zzdiary").fill({"zzplan.md": "The zzheron plan.", "zzbad.md": b"\0\0"})
    session = new_session(cwd=diary.path).say("Let us use the zzheron plan.", "Agreed.")
    memory.ingest(diary, session.path, new_vault("work").fill({"plan.md": "The work plan."}))
    hit = memory.search("zzheron", kind="note")[0].id
    note = memory.remember("The zzheron plan again.", wing="zzdiary").id
    fact = memory.facts.add("Plan", "is", "zzheron", wing="zzdiary").id
    lesson = memory.lessons.propose("Mind the zzheron.", wing="zzdiary", scope="everywhere").id
    memory.lessons.promote(lesson, evidence=hit)
    handoff = memory.handoffs.send("A zzheron waits.", wing="zzdiary").id
    journal = memory.log()
    for tool, arguments in [
        ("search", {"query": "plan"}),
        ("search", {"query": "plan", "wing": "diary"}),
        ("search", {"query": "plan", "room": "x"}),
        *(("show", {"id": it}) for it in (hit, note)),
        *(("status", {"of": it}) for it in ("index", "lessons", "review", "log")),
        *(("context", it) for it in ({"task": "plan"}, {}, {"wing": "diary"}, {"since": "2020"})),
        *(("facts", {"action": it}) for it in ("list", "timeline")),
        ("facts", {"action": "end", "id": fact}),
        ("check", {"text": "Plan is egret."}),
        *(("handoff", it) for it in ({}, {"id": handoff}, {"action": "ack", "id": handoff})),
        *(("remember", {"action": it, "id": note}) for it in ("undo", "forget")),
        ("remember", {"action": "retire", "id": lesson}),
        ("remember", {"text": "Another.", "replaces": note}),
        ("remember", {"text": "Another.", "wing": "other"}),
    ]:
        reply = call(home, tool, wings=["work"], folder=str(diary.path), **arguments)
        assert "zz" not in reply.content[0].text, (tool, arguments)
    assert memory.log() == journal
    told = call(home, "remember", wings=["work"], text="The zzheron plan again.").structured_content
    assert (told["wing"], told["new"], told["similar"]) == ("work", True, [])


def test_a_read_only_server_cannot_write(memory):
    async def session():
        async with Client(create_server(lambda: memory, read_only=True)) as client:
            assert sorted(it.name for it in (await client.list_tools()).tools) == sorted(READING)
            assert (await client.call_tool("facts", {"action": "add", "subject": "a"})).is_error
            assert (await client.call_tool("remember", {"text": "a"})).is_error

    asyncio.run(session())
    assert memory.log() == []


def test_two_agents_share_a_project(home, memory, tmp_path):
    (project := tmp_path / "shop" / ".git").mkdir(parents=True)

    def host(name):
        arguments = ["-m", "recall", "mcp", "--home", str(home)]
        command = StdioServerParameters(
            command=sys.executable, args=arguments, env=dict(os.environ), cwd=project.parent
        )
        return Client(command, client_info=Implementation(name=name, version="1"))

    async def ask(client, tool, **arguments):
        reply = await client.call_tool(tool, arguments)
        assert not reply.is_error, reply.content
        return reply.structured_content

    async def session():
        async with host("claude-code") as claude, host("codex-mcp-client") as codex:
            note = await ask(claude, "remember", text='{"queue": "billing"}', kind="decision")
            assert (note["wing"], note["author"]) == ("shop", "claude-code")
            assert (await ask(codex, "search", query="billing"))["results"][0]["id"] == note["id"]
            await ask(codex, "remember", action="right", id=note["id"])

            await ask(codex, "facts", action="add", subject="Ana", predicate="owns", object="CI")
            assert "Ana owns CI" in (await ask(claude, "context", task="ask Ana"))["text"]
            await ask(claude, "facts", action="end", subject="Ana", predicate="owns")
            assert (await ask(codex, "facts"))["facts"] == []
            await ask(claude, "remember", action="undo")
            assert len((await ask(codex, "facts"))["facts"]) == 1

            await ask(claude, "remember", action="lesson", text="Test first.", evidence=note["id"])
            (lesson,) = (await ask(codex, "status", of="lessons"))["lessons"]
            assert lesson["status"] == "candidate"

            sent = await ask(claude, "handoff", action="send", text="Over to you.", to="codex")
            assert (await ask(codex, "handoff"))["handoffs"][0]["id"] == sent["id"]
            await ask(codex, "handoff", action="ack", id=sent["id"])
            assert (await ask(claude, "handoff"))["handoffs"] == []

            await ask(codex, "remember", action="forget", id=note["id"])
            assert (await claude.call_tool("show", {"id": note["id"]})).is_error

    asyncio.run(session())
    assert "billing" in [entry.query for entry in memory.trace.recent()]


def test_an_argument_that_would_be_ignored_is_refused(home, memory):
    old = memory.remember("The port is 8080.")
    assert "not id" in call(home, "remember", text="It is 9090.", id=old.id).content[0].text
    assert len(memory.log()) == 1


def test_a_private_folder_leaves_no_note_and_no_trace(home, memory, vault):
    vault.write(".private", "")
    assert call(home, "remember", folder=str(vault.path), text="The merger.", wing="a").is_error
    assert not call(home, "search", folder=str(vault.path), query="the merger").is_error
    assert memory.log() == memory.trace.recent() == []
