import asyncio
import json
import signal
from concurrent.futures import ThreadPoolExecutor
from time import monotonic, sleep

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from recall import Recall
from recall.errors import BusyError, DamagedError
from recall.search.filters import FilterOptions
from recall.serve.web import parameters, server


def call_tools(site, *calls, **handshake):
    async def session():
        async with (
            httpx2.AsyncClient(headers=site.headers, trust_env=False) as http,
            Client(
                streamable_http_client(str(site.base_url.join("/mcp")), http_client=http),
                **handshake,
            ) as client,
        ):
            return [await client.call_tool(name, arguments) for name, arguments in calls]

    return asyncio.run(session())


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"top_k": 2, "explain": True, "mode": "lexical"},
        {"wing": ["trips", "my notes"], "room": "garage", "per_source": 1},
        {"tag": "baking", "since": "2024", "until": "2024-03", "where": "tags=baking"},
        {"kind": "conversation", "speaker": "assistant"},
    ],
)
def test_search_gives_what_python_gives(site, options):
    found = site.get("/api/search", params={"q": "ride to the river", **options}).json()
    assert found["results"]
    assert found == site.memory.search("ride to the river", **options).to_json()


def test_every_filter_is_a_parameter():
    assert parameters.Filtered.model_fields.keys() == FilterOptions.__annotations__.keys()


def test_the_other_routes_give_what_python_gives(site):
    hit = site.memory.search("rye flour")[0]
    for name, options in {
        "show": {"id": hit.id, "neighbors": 2},
        "status": {},
        "context": {"task": "oil the chain", "budget": 300, "room": "garage"},
        "resume": {"name": "trip"},
        "related": {"id": hit.id, "top_k": 2},
    }.items():
        expected = json.dumps(getattr(site.memory, name)(**options).to_json())
        assert site.get(f"/api/{name}", params=options).json() == json.loads(expected)


def test_what_is_remembered_is_found_and_can_be_replaced(memory, serve):
    client = serve(memory)
    old = client.post("/api/remember", json={"text": "We deploy on Fridays.", "tags": ["ops"]})
    new = {"text": "We deploy on Mondays.", "replaces": old.json()["id"]}
    assert client.post("/api/remember", json=new).json()["tags"] == ["ops"]
    (hit,) = client.get("/api/search?q=deploy").json()["results"]
    assert "Mondays" in hit["text"]
    assert client.get("/api/page/timeline").json()["sources"] == 1


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ('{"text": "a", "wings": "b"}', "wings:"),
        ('{"text": "a", "importance": 9}', "importance"),
        ('{"text": " "}', "text"),
        ('{"text": "a", "\\ud800": 1}', "body:"),
        ('{"text": ', "body:"),
        pytest.param("[" * 100_000, "body", id="nested"),
    ],
)
def test_a_bad_note_is_refused(site, body, named):
    reply = site.post("/api/remember", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == 400
    assert named in reply.json()["detail"]


def test_a_read_only_server_keeps_nothing(memory, serve):
    client = serve(memory, read_only=True)
    assert client.post("/api/remember", json={"text": "We deploy on Fridays."}).status_code == 403
    assert call_tools(client, ("remember", {"text": "We deploy on Fridays."}))[0].is_error
    assert not memory.search("deploy")


@pytest.mark.parametrize("handshake", [{}, {"mode": "legacy"}])
def test_mcp_answers_at_its_path(site, handshake):
    (reply,) = call_tools(site, ("search", {"query": "rye flour"}), **handshake)
    assert reply.structured_content["results"][0]["id"] == site.memory.search("rye flour")[0].id


@pytest.mark.parametrize(
    ("request_line", "status", "named"),
    [
        ("search", 400, "q:"),
        ("search?q=%20", 400, "q:"),
        ("search?q=x&wings=trips", 400, "wings:"),
        ("search?q=x&top_k=0", 400, "top_k:"),
        ("search?q=x&top_k=1001", 400, "top_k:"),
        ("search?q=x&mode=fuzzy", 400, "mode:"),
        ("search?q=x&kind=note&kind=poem", 400, "kind:"),
        ("search?q=x&where=draft", 400, "where:"),
        ("search?q=x&until=soon", 400, "until"),
        ("search?q=x&wing=trps", 400, "wing 'trps'"),
        ("search?q=x&agent=a%00b", 400, "agent:"),
        ("context?task=x&budget=5", 400, "budget:"),
        ("status?wing=trips", 400, "wing:"),
        ("show?id=12", 400, "id:"),
        ("show?id=0000000000000000", 404, "no drawer"),
    ],
)
def test_a_bad_request_names_its_field(site, request_line, status, named):
    reply = site.get(f"/api/{request_line}")
    assert reply.status_code == status
    assert named in reply.json()["detail"]


@pytest.mark.parametrize(("error", "status"), [(BusyError, 503), (DamagedError, 500)])
def test_a_failure_keeps_its_message(site, monkeypatch, error, status):
    def fail():
        raise error("The cause; the way out.")

    monkeypatch.setattr(site.memory, "status", fail)
    reply = site.get("/api/status")
    assert (reply.status_code, reply.json()) == (status, {"detail": "The cause; the way out."})


def test_a_confined_server_tells_nothing_of_other_wings(site, serve, model):
    hidden = site.memory.search("rye flour")[0].id
    with Recall(site.memory.home, wings="trips", embedder=model) as confined:
        client = serve(confined)
        told = [
            client.get(f"/api/{request_line}").text
            for request_line in (
                *("search?q=rye+flour", "search?q=rye&wing=my+note", "status", f"show?id={hidden}"),
                *("page/hits?q=rye+flour", "page/timeline", f"page/source?id={hidden}"),
                *("page/timeline?room=kitchen", "context?task=rye+flour", "resume?all=true"),
                *(f"related?id={hidden}", f"related?id={site.memory.search('Porto')[0].id}"),
            )
        ]
        calls = ("search", {"query": "rye flour"}), ("show", {"id": hidden}), ("status", {})
        told += (it.content[0].text for it in call_tools(client, *calls))
        elsewhere = client.post("/api/remember", json={"text": "Hello", "wing": "my notes"})
    assert elsewhere.status_code == 400
    assert "Ribeira" in told[0]
    for secret in ("my notes", "starter", "Sourdough", "2024-03"):
        assert secret not in "".join(told)


def test_many_clients_get_their_own_answers(site):
    queries = ["rye flour", "radiators", "Porto", "회의"] * 12
    with ThreadPoolExecutor(16) as pool:
        replies = pool.map(lambda it: site.get("/api/search", params={"q": it}).json(), queries)
    assert list(replies) == [site.memory.search(it).to_json() for it in queries]


def test_the_command_serves_follows_and_logs_no_token(run, spawn, household, monkeypatch):
    run("ingest", household, "--no-vectors")
    monkeypatch.setenv("RECALL_TOKEN", "my/token")
    process = spawn("serve", "--port", "0", text=True)
    url = httpx2.URL(process.stdout.readline().strip())
    assert (url.host, url.params["token"]) == ("127.0.0.1", "my/token")
    with httpx2.Client(trust_env=False, timeout=60) as client:
        assert "<title>recall" in client.get(url).text
        household.write("new.md", "The heron came back.")
        search = url.copy_with(path="/api/search").copy_add_param("q", '"heron"')
        deadline = monotonic() + 60
        while not client.get(search).json()["results"]:
            assert monotonic() < deadline
            sleep(0.1)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, out, len(err.splitlines())) == (0, "", 1)
    assert "token" not in err


def test_the_command_says_why_it_cannot_start(run, monkeypatch):
    with server.listen("127.0.0.1", 0) as taken:
        outcome = run("serve", "--port", taken.getsockname()[1])
    assert outcome.status == 1
    assert "choose another --port" in outcome.err
    monkeypatch.setenv("RECALL_TOKEN", "clé")
    assert "RECALL_TOKEN must be" in run("serve", "--port", 0).err
