import os
import shutil
import threading
from contextlib import ExitStack, contextmanager
from datetime import datetime

import httpx2
import pytest

from recall import Recall, Turn
from recall.serve.web import server
from recall.serve.web.app import create_app

TOKEN = "s3cret+token"
QUIET_BROWSER = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
FILLER = "".join(f"## Step {n}\n\nRoutine paperwork, part {n}.\n\n" for n in range(40))
NOTES = {
    "kitchen/bread.md": "---\ndate: 2024-03-05\ntags: [baking]\n---\n# Sourdough\n\n"
    "Feed the starter with rye flour. Ride there on the [[Bicycle|bike]].\n",
    "garage/bicycle.md": "# Bicycle\n\nThe chain needs oil after every wet ride.\n",
    "garage/manual.md": f"# Manual\n\n{FILLER}## Valves\n\nBleed the radiators yearly.\n\n{FILLER}",
    "languages/korean.md": "내일 회의가 취소되었습니다.\n",
    "languages/chinese.md": "明天的会议取消了。\n",
}


@contextmanager
def serving(memory, host="127.0.0.1", **options):
    """A client with the token. The socket is on loopback, whatever `host` the guard is told."""
    with server.listen("127.0.0.1", 0) as listener:
        http = server.create_http_server(create_app(memory, **options), host, TOKEN)
        thread = threading.Thread(target=http.run, args=([listener],))
        url = server.url_of(listener, TOKEN)
        thread.start()
        try:
            with httpx2.Client(
                base_url=url.partition("/?")[0],
                headers={"Authorization": f"Bearer {TOKEN}"},
                trust_env=False,
                timeout=60,
            ) as client:
                client.printed_url, client.token, client.memory = url, TOKEN, memory
                yield client
        finally:
            http.should_exit = True
            thread.join()


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda memory, **options: servers.enter_context(serving(memory, **options))


@pytest.fixture(scope="session")
def site(tmp_path_factory, shared_model):
    """One server for the tests that change nothing: an Obsidian vault, and a chat in `trips`."""
    folder = tmp_path_factory.mktemp("site").resolve()
    for name, text in (NOTES | {".obsidian/app.json": "{}"}).items():
        (folder / "my notes" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "my notes" / name).write_text(text, encoding="utf-8")
    turns = [
        Turn("user", "Where should we stay in Porto?", datetime(2024, 5, 30, 9)),
        Turn("assistant", "In **Ribeira**, by the river.", datetime(2024, 6, 1, 9)),
    ]
    with Recall(folder / "home", embedder=shared_model) as memory:
        memory.add_conversation("chat", turns, title="Holiday", wing="trips")
        memory.ingest(folder / "my notes")
        memory.sync()
        with serving(memory) as client:
            yield client


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        give_up = pytest.fail if os.environ.get("RECALL_TEST_EVERYTHING") == "1" else pytest.skip
        give_up("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_BROWSER)


@pytest.fixture
def visit(browser):
    """Opens a server's printed URL. A script's error or a breach of the page's policy fails."""
    contexts, complaints = [], []

    def visit(client, state="", **device):
        contexts.append(browser.new_context(locale="en-US", **device))
        page = contexts[-1].new_page()
        page.on("pageerror", complaints.append)
        page.on("console", lambda it: "Policy" in it.text and complaints.append(it.text))
        page.goto(f"{client.printed_url}&{state}")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not complaints
