import time
from email.utils import formatdate

import pytest

from recall import Recall
from recall.embed import providers
from recall.embed.transport import key_variable
from recall.errors import ModelUnavailableError, UsageError

KEY = "sk-test-0123456789"


@pytest.fixture(params=["openai", "ollama"])
def provider(request):
    return request.param


@pytest.fixture
def remote(provider, server, tmp_path):
    return providers.load(f"{provider}:mock:v1", tmp_path, {"url": f"{server.url}/"})


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    monkeypatch.setattr(time, "sleep", (waits := []).append)
    return waits


@pytest.fixture
def answer_with(provider, server):
    def answer_with(rows):
        data = [{"index": index, "embedding": row} for index, row in enumerate(rows)]
        server.faults.append(
            (200, {"data": data} if provider == "openai" else {"embeddings": rows})
        )

    return answer_with


@pytest.mark.parametrize(("limit", "sizes"), [(99, [32, 8]), (20, [32, 16, 16, 8])])
def test_batches_keep_their_order_and_the_servers_limit(remote, server, limit, sizes):
    server.most_texts, texts = limit, [f"note number {n}" for n in range(40)]
    assert remote.embed(texts) == pytest.approx(server.embedder.embed(texts), abs=1e-6)
    assert [len(it["input"]) for it in server.requests] == sizes
    assert {(it["model"], it["key"]) for it in server.requests} == {("mock:v1", None)}


def test_every_part_of_a_long_text_is_sent_with_the_prefix(provider, server, tmp_path):
    server.longest, text = 300, " ".join(map(str, range(1000)))
    providers.load(f"{provider}:e5-small", tmp_path, {"url": server.url}).embed([text])
    taken = [its["input"] for its in server.requests if max(map(len, its["input"])) <= 300]
    assert "".join(it.partition("passage: ")[2] for its in taken for it in its) == text


def test_passing_faults_are_retried_ever_more_slowly(remote, server, waits):
    server.faults += [(503, {"error": "busy"}), "hang up", (408, b""), (429, b""), (502, b"<p>")]
    assert remote.embed(["tea"]) == pytest.approx(server.embedder.embed(["tea"]), abs=1e-6)
    assert waits == pytest.approx([0.44, 0.88, 1.75, 3.5, 7], rel=0.15)


def test_the_server_may_say_how_long_to_wait(remote, server, waits):
    soon = formatdate(time.time() + 30, usegmt=True)
    headers = [("Retry-After", "7"), ("retry-after-ms", "9000"), ("Retry-After", soon)]
    server.faults += [(429, b"", header) for header in headers]
    remote.embed(["tea"])
    assert waits == [7, 9, pytest.approx(30, abs=5)]


@pytest.mark.parametrize(
    ("fault", "attempts", "cause"),
    [
        ((503, {"error": "Queue\nfull."}), 6, r"answered 503 \(Queue full\)$"),
        ((404, {"error": "model not found"}), 1, "model not found"),
        ((400, {"error": {"message": "Not an embedding model"}}), 1, "Not an embedding model"),
        ((429, {"error": {"message": "Pay up", "code": "insufficient_quota"}}), 1, "Pay up"),
        ((429, b"", ("Retry-After", "3600")), 1, "answered 429$"),
        ((413, b""), 1, "answered 413$"),
        ((200, b"<html>"), 1, "JSON"),
        ((200, {"answer": 42}), 1, "vectors"),
    ],
)
def test_a_lasting_fault_is_reported(remote, server, fault, attempts, cause):
    server.faults += [fault] * 9
    with pytest.raises(ModelUnavailableError, match=cause):
        remote.embed(["tea"])
    assert len(server.requests) == attempts


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[1, 0]], "1 vectors for 2 texts"),
        ([], "table of vectors"),
        ([[1, 0], [1]], "table of vectors"),
        ([[1, 0, 0], [0, 1, 0]], "3 dimensions after ones of 2"),
        ([[1, 0], [0, 0]], "zero or not finite"),
        ([[1, 0], [float("nan"), 1]], "zero or not finite"),
        ([[1, 0], [None, 1]], "zero or not finite"),
    ],
)
def test_wrong_vectors_are_refused(remote, answer_with, rows, cause):
    answer_with([[3, 4]])
    assert remote.embed_query("tea") == pytest.approx([0.6, 0.8])
    answer_with(rows)
    with pytest.raises(ModelUnavailableError, match=cause):
        remote.embed(["tea", "milk"])


@pytest.mark.parametrize(("fault", "cause"), [("silence", "within 0.5 s"), ((503, b""), "503")])
def test_a_query_gives_up_quickly(provider, server, tmp_path, fault, cause):
    server.faults.append(fault)
    remote = providers.load(f"{provider}:m", tmp_path, {"url": server.url, "query_timeout": "0.5"})
    with pytest.raises(ModelUnavailableError, match=cause):
        remote.embed_query("tea")


@pytest.mark.parametrize(("status", "quoted"), [(401, KEY[:12]), (400, KEY)])
def test_the_key_is_sent_and_never_shown(remote, provider, server, monkeypatch, status, quoted):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", f"{KEY}\r\n")
    server.faults.append((status, {"error": f"Wrong key {quoted}"}))
    with pytest.raises(ModelUnavailableError) as raised:
        remote.embed(["tea"])
    assert server.requests[0]["key"] == f"Bearer {KEY}"
    assert KEY[:7] not in str(raised.value)


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(remote, server, new_server, status):
    elsewhere = new_server()
    server.faults.append((status, b"", ("Location", f"{elsewhere.url}/embeddings")))
    with pytest.raises(ModelUnavailableError, match="a redirect"):
        remote.embed(["tea"])
    assert not elsewhere.requests


def test_openai_has_no_address_of_its_own(tmp_path):
    with pytest.raises(ModelUnavailableError, match="needs a url"):
        providers.load("openai:model", tmp_path).fetch()


@pytest.mark.parametrize(
    "settings",
    [
        {"url": "127.0.0.1:1"},
        {"url": f"http://me:{KEY}@127.0.0.1:1"},
        {"url": f"http://127.0.0.1:1?key={KEY}"},
        {"api_key": KEY},
        {"query_timeout": "soon"},
        {"query_timeout": "0"},
    ],
)
def test_wrong_settings_are_refused_without_quoting_secrets(provider, server, settings, tmp_path):
    with pytest.raises(UsageError) as raised:
        providers.load(f"{provider}:model", tmp_path, {"url": server.url, **settings})
    assert KEY not in str(raised.value)


def test_keywords_still_work_when_the_endpoint_is_down(remote, server, home, household, waits):
    with Recall(home, embedder=remote) as memory:
        memory.ingest(household)
        server.shutdown()
        server.server_close()
        household.write("new.md", "Quinces ripen late.")
        assert memory.sync().embedded == 0
        found = memory.search("quince")
    assert household.names(found)[0] == "new.md"
    assert "cannot be reached" in found.notes[-1]
    assert not waits


def test_a_providers_own_key_never_travels_in_clear():
    urls = ("https://example.org/v1", "http://localhost:8080/v1", "HTTP://example.org/v1")
    assert [key_variable("openai", url) for url in urls] == [
        *("OPENAI_API_KEY", "OPENAI_API_KEY", "RECALL_ENDPOINT_KEY")
    ]
