"""The page, in Chromium."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=10_000)


def state(page):
    return {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}


def title(page):
    return page.locator("#pane > header h1")


@pytest.fixture
def neighbour():
    """Another server on the same host, with the requests that it got."""
    got = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            got.append(f"{self.path}\n{self.headers}")
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as other:
        threading.Thread(target=other.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{other.server_port}", got
        other.shutdown()


def test_typing_finds_a_hit_and_opens_it_at_its_place(site, visit):
    page = visit(site)
    page.keyboard.type("bleeding radiators")
    expect(page.locator("#pane p.hit")).to_have_text("Bleed the radiators yearly.")
    expect(page.locator("#pane p.hit")).to_be_in_viewport()
    expect(page.locator("#pane .hit mark")).to_have_text(["Bleed", "radiators"])
    page.get_by_text("Why it matched").click()
    expect(page.locator(".why").get_by_text("Your words", exact=True)).to_be_visible()
    link = page.get_by_text("Open in Obsidian").get_attribute("href")
    assert unquote(link) == f"obsidian://open?path={site.memory.search('radiators')[0].source}"


def test_the_keyboard_does_everything(site, visit):
    second = site.memory.search("ride")[1]
    page = visit(site)
    page.keyboard.type("ride")
    page.keyboard.press("ArrowDown")  # at once, before the hits are there
    expect(title(page)).to_have_text(second.title)
    assert state(page) == {"q": "ride", "id": second.id}
    page.keyboard.press("Enter")
    expect(page.locator("#pane")).to_be_focused()
    page.keyboard.type("/Porto")
    expect(page.locator(".turn strong")).to_have_text("Ribeira")
    page.keyboard.press("Escape")
    expect(page.locator(".map")).to_be_visible()


def test_the_address_holds_the_state_and_never_the_token(site, visit):
    page = visit(site, "q=rye+flour")
    page.locator("#pane").get_by_text("bike").click()
    expect(title(page)).to_have_text("Bicycle")
    page.reload()
    expect(title(page)).to_have_text("Bicycle")
    page.go_back()
    expect(page.locator("#q")).to_have_value("rye flour")
    expect(title(page)).to_have_text("Sourdough")
    history = page.context.new_cdp_session(page).send("Page.getNavigationHistory")
    assert not [it for it in history["entries"] if "token" in it["url"]]
    tab = page.context.new_page()
    tab.goto(page.url)
    expect(title(tab)).to_have_text("Sourdough")


def test_backlinks_lead_back(site, visit):
    page = visit(site, "q=chain+oil")
    page.get_by_text("Related").click()
    page.locator("h2:text('Linked from') + a").click()
    expect(title(page)).to_have_text("Sourdough")


def test_input_methods_keep_their_keys_and_their_drafts(site, visit):
    page, asked = visit(site), []
    page.on("request", lambda it: "page/hits" in it.url and asked.append(state(it)["q"]))
    method = page.context.new_cdp_session(page)

    def compose(*drafts):
        for it in drafts:
            place = {"selectionStart": len(it), "selectionEnd": len(it)}
            method.send("Input.imeSetComposition", {"text": it, **place})
            page.wait_for_timeout(120)  # longer than the pause after which the page searches

    compose("hui", "hui yi")
    page.keyboard.press("ArrowDown")
    method.send("Input.insertText", {"text": "会议"})
    expect(title(page)).to_have_text("chinese")
    assert (asked, state(page)) == (["会议"], {"q": "会议"})

    page.keyboard.press("Escape")
    compose("ㅎ", "회")
    method.send("Input.insertText", {"text": "회"})
    compose("ㅇ", "의")  # and it stays in composition
    page.wait_for_url(lambda _: state(page) == {"q": "회의"})
    expect(title(page)).to_have_text("korean")
    assert set(asked) <= {"会议", "회", "회의"}


def test_the_map_the_timeline_and_the_filters_narrow_the_list(site, visit):
    page = visit(site)
    captions = page.locator(".caption")
    page.locator(".map").get_by_text("kitchen").click()
    expect(captions).to_have_text(["Sourdough"])
    assert state(page) == {"wing": "my notes", "room": "kitchen"}
    page.locator("#home").click()
    page.get_by_label("May 2024: 1 source").click()
    expect(captions).to_have_text(["Holiday"])
    page.locator("#chips").get_by_text("since").click()
    expect(captions).to_have_text(["Holiday", "Sourdough"])
    page.get_by_text("Filters").click()
    page.locator("[name=kind]").select_option("note")
    expect(captions).to_have_text(["Sourdough"])
    page.get_by_label("Since").fill("soon")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("'soon' is not a date")


def test_a_phone_shows_one_side_at_a_time_in_the_dark(site, visit):
    page = visit(site, "q=radiators", color_scheme="dark", **PHONE)
    page.locator(".card").first.tap()
    expect(page.locator("#pane p.hit")).to_be_in_viewport()
    expect(page.locator("#q")).to_be_hidden()
    assert page.evaluate("[document.body.scrollWidth, pane.scrollWidth]") == [360, 360]
    expect(page.locator("body")).to_have_css("background-color", re.compile(r"rgb\(\d\d, "))
    page.get_by_label("Back to the list").tap()
    page.get_by_role("link", name="Map").tap()
    page.locator(".map").get_by_text("trips").tap()
    expect(page.locator(".card")).to_have_count(2)


def test_a_page_left_open_catches_up(memory, serve, visit):
    page = visit(serve(memory))
    expect(page.locator(".map")).to_contain_text("recall ingest")
    memory.remember("We deploy on Fridays.", wing="shop")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator(".caption")).to_have_text(["Memory in shop"])
    expect(page.locator(".map")).to_contain_text("shop")


def test_users_text_stays_text_and_reaches_no_one(memory, new_vault, serve, visit, neighbour):
    other, got = neighbour
    attack = f"<img src='{other}/html' onerror='document.title=1'>"
    note = f"# {attack}\n\nheron {attack} <script>alert(1)</script> ![plan]({other}/image)"
    vault = new_vault("notes").fill({"a.md": f"---\nkey: {attack}\n---\n{note} [out]({other}/out)"})
    memory.ingest(vault, wing="<i>wing", vectors=False)
    memory.facts.add("heron", "eats", "<i>fish")
    client = serve(memory)
    page = visit(client)
    expect(page.locator(".map")).to_contain_text("<i>wing")
    page.keyboard.type("heron script alert")
    expect(page.locator("#pane article")).to_contain_text("<script>alert(1)</script>")
    expect(page.locator("#facts")).to_have_text("heron eats <i>fish")
    assert page.locator("#list, #pane").locator("img, script, i").count() == 0
    assert not got

    with page.expect_popup() as popup:
        page.get_by_role("link", name="out", exact=True).click()
    popup.value.wait_for_load_state()
    assert got[0].startswith("/out")
    assert "Referer" not in got[0]
    assert client.token not in unquote(got[0])
