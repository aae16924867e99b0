import socket
from http.client import HTTPConnection

import pytest

from recall.search.query import MAX_CHARACTERS
from recall.serve.web.app import create_app
from recall.serve.web.guard import MAX_BODY_BYTES, MAX_URL_BYTES

NO_TOKEN = {"Authorization": ""}


def test_only_health_is_open(site):
    documented = create_app(site.memory).openapi()["paths"].keys() - {"/health"}
    for path in [*documented, "/", "/static/app.js", "/mcp", "/openapi.json", "/api/page/hits"]:
        for method in ("GET", "POST"):
            for offer in ("", "Bearer wrong", f"Basic {site.token}", "Bearer é".encode()):
                headers = {"Authorization": offer, "Cookie": ""}
                assert site.request(method, path, headers=headers).status_code == 401
    assert site.get("/health", headers=NO_TOKEN).json() == {"ok": True}


def test_the_url_may_carry_the_token(site):
    reply = site.get("/api/search", params={"token": site.token, "q": "rye"}, headers=NO_TOKEN)
    assert reply.json()["results"]
    assert site.get("/api/status?token=wrong", headers=NO_TOKEN).status_code == 401


def test_the_cookie_opens_the_page_and_no_data(site):
    """Every other server on this host gets to see it."""
    first = site.get(site.printed_url, headers=NO_TOKEN)
    assert first.headers["referrer-policy"] == "no-referrer"
    cookie = first.headers["set-cookie"].partition(";")[0]
    site.cookies.clear()
    assert site.token not in cookie + first.text
    headers = NO_TOKEN | {"Cookie": cookie}
    for path, status in {"/": 200, "/static/app.js": 200, "/api/status": 401, "/mcp": 401}.items():
        assert site.get(path, headers=headers).status_code == status
    as_token = {"Authorization": f"Bearer {cookie.partition('=')[2]}"}
    assert site.get("/api/status", headers=as_token).status_code == 401
    assert site.get("/", headers=NO_TOKEN | {"Cookie": cookie + "0"}).status_code == 401


@pytest.mark.parametrize("host", ["evil.example", "localhost.evil.example", "192.0.2.1", "[", ""])
def test_a_foreign_host_is_refused(site, host):
    for path in ("/health", "/api/status", "/mcp"):
        reply = site.get(path, headers={"Host": host})
        assert reply.status_code == 403
        assert "Host" in reply.json()["detail"]


def test_an_open_server_answers_to_addresses_and_its_own_name(site, serve):
    assert site.get("/health", headers={"Host": "LocalHost:9000"}).is_success  # through a tunnel
    client = serve(site.memory, host="0.0.0.0")
    for host, status in {"192.0.2.1:80": 200, socket.gethostname(): 200, "a.example": 403}.items():
        assert client.get("/health", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("origin", ["https://evil.example", "http://127.0.0.1:1", "null"])
def test_another_origin_is_refused_even_with_the_token(site, origin):
    for method, path in (("GET", "/api/status"), ("POST", "/api/remember"), ("OPTIONS", "/mcp")):
        assert site.request(method, path, headers={"Origin": origin}).status_code == 403
    assert site.get("/api/status", headers={"Origin": str(site.base_url).rstrip("/")}).is_success


def test_the_longest_query_fits_and_a_longer_url_does_not(site):
    def status(query):
        connection = HTTPConnection(site.base_url.host, site.base_url.port)
        connection.request("GET", f"/api/search?mode=lexical&q={query}", headers=site.headers)
        return connection.getresponse().status

    assert status("%F0%9F%A6%8A" * MAX_CHARACTERS) == 200
    assert status("a" * MAX_URL_BYTES) == 414


@pytest.mark.parametrize("path", ["/mcp", "/api/remember"])
def test_a_body_is_limited_whether_or_not_its_length_is_declared(site, path):
    body, headers = b" " * (MAX_BODY_BYTES + 1), {"Content-Type": "application/json"}
    for content in (body, iter([body])):
        assert site.post(path, content=content, headers=headers).status_code == 413
