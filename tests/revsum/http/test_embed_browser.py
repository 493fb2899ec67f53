"""The block in headless Chromium, in pages of two other origins of which one is allowed."""

import threading
from contextlib import contextmanager
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

import revsum
from tests.support.block import shoppers_reviews
from tests.support.catalogue import drain, review, store
from tests.support.web import TOKEN, listening

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

MARKUP = '"></style><img src=x onerror=alert(1)><script>alert(2)</script>{{ 7*7 }}'


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        yield playwright.chromium.launch(executable_path=chromium)


@contextmanager
def shop_serving(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        thread = threading.Thread(target=server.serve_forever)
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()


@pytest.fixture
def sites(browser, configure, database, tmp_path):
    store(database, shoppers_reviews("a"))
    drain(database)
    with shop_serving(tmp_path) as allowed, shop_serving(tmp_path) as other:
        configure(api_token=TOKEN, embed_origins=allowed)
        with listening() as address, browser.new_context() as context:
            page, logged = context.new_page(), []
            page.on("console", lambda message: logged.append(message.text))

            def visit(body, origin=allowed):
                name = f"{len(list(Path().glob('*.html')))}.html"
                Path(name).write_text(f'<!doctype html><meta charset="utf-8">{body}', "utf-8")
                page.goto(f"{origin}/{name}", wait_until="networkidle")
                return page

            def snippet(product_id="a", attributes=""):
                return (
                    f'<script src="{address}/embed/assets/block.js" async></script>'
                    f'<revsum-block product="{escape(product_id)}" {attributes}></revsum-block>'
                )

            def frame(path="a"):
                return f'<iframe src="{address}/embed/{path}" width="600" height="600"></iframe>'

            yield SimpleNamespace(
                visit=visit, snippet=snippet, frame=frame, other=other, logged=logged, at=address
            )


def height(page):
    return page.evaluate("document.body.getBoundingClientRect().height")


def test_snippet_shows_the_block_on_an_allowed_origin_and_not_on_another(sites):
    page = sites.visit(sites.snippet())
    expect(page.get_by_role("region", name="Customers say")).to_contain_text("Machine-generated")

    page = sites.visit(sites.snippet(), sites.other)
    assert any("blocked by CORS policy" in each for each in sites.logged)
    expect(page.get_by_role("region")).to_have_count(0)
    assert height(page) == 0


def test_plain_frame_shows_it_on_an_allowed_origin_and_not_on_another(sites):
    inside = sites.visit(sites.frame("a?color=%23123456&font=Georgia,serif")).frame_locator(
        "iframe"
    )
    expect(inside.get_by_role("region")).to_have_css("color", "rgb(18, 52, 86)")
    expect(inside.get_by_role("heading")).to_have_css("font-family", "Georgia, serif")
    inside.locator("summary").first.click()
    expect(inside.get_by_text("4 reviews mention battery")).to_be_visible()
    assert not any("Content Security Policy" in each for each in sites.logged)

    inside = sites.visit(sites.frame(), sites.other).frame_locator("iframe")
    assert any("frame-ancestors" in each for each in sites.logged)
    expect(inside.get_by_text("Customers say")).to_have_count(0)


def test_chips_open_by_keyboard_and_the_page_makes_room(sites):
    page = sites.visit(sites.snippet())
    expect(page.locator("summary").nth(1)).to_have_text("display, mixed, 4 reviews")
    closed = height(page)
    expect(page.get_by_role("listitem")).to_have_count(0)
    for key in ("Tab", "Enter", "Tab", "Space"):
        page.keyboard.press(key)
    expect(page.get_by_text("4 reviews mention display")).to_be_visible()
    expect(page.get_by_text("4 reviews mention battery")).to_be_hidden()
    expect(page.get_by_role("listitem").last).to_contain_text("Negative: “The display is")
    assert height(page) > closed > 0


def test_it_follows_its_product_and_takes_no_room_without_text(sites, database):
    store(database, [*shoppers_reviews("é/?# x"), *shoppers_reviews("..")])
    drain(database)
    store(database, [review("waiting", "r")])
    page = sites.visit(sites.snippet())
    for shown, empty in (("é/?# x", "waiting"), ("..", "typo")):
        element = page.locator("revsum-block")
        with page.expect_request_finished():
            element.evaluate("(block, id) => block.setAttribute('product', id)", empty)
        assert height(page) == 0
        element.evaluate("(block, id) => block.setAttribute('product', id)", shown)
        expect(page.get_by_role("region")).to_be_visible()


def test_it_takes_the_pages_look_under_a_strict_policy_on_a_phone(sites):
    policy = f"default-src 'self'; script-src {sites.at}; connect-src {sites.at}"
    Path("shop.css").write_text("body { color: #eee; font-family: Georgia } p { display: none }")
    page = sites.visit(
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f'<link rel="stylesheet" href="shop.css">{sites.snippet("a", "accent=c00")}'
    )
    page.set_viewport_size({"width": 320, "height": 700})
    page.locator("summary").first.click()
    expect(page.locator("summary").first).to_have_css("border-color", "rgb(204, 0, 0)")
    text = page.get_by_role("paragraph").first
    expect(text).to_have_css("color", "rgb(238, 238, 238)")
    expect(text).to_have_css("font-family", "Georgia")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert not any("Content Security Policy" in each for each in sites.logged)


def test_markup_stays_text_in_every_form_of_the_block(sites, database):
    said = 'The camera is great for "birds" &amp; bees onerror=alert(3)'
    more = f"{said}. I took it to the park. And to the lake. {MARKUP}"
    marked = [review("a", "m", more, product_name=MARKUP), review("a", "n", f"Great {MARKUP}")]
    store(database, marked)
    drain(database)
    with revsum.Revsum() as service:
        service.pin("a", text=MARKUP)
        service.pin("a", aspect="camera", text=MARKUP)
        static = service.block_html("a")

    for body in (sites.snippet(), sites.frame(), static):
        page = sites.visit(body)
        block = (page.frame_locator("iframe") if "<iframe" in body else page).get_by_role("region")
        expect(block.get_by_role("paragraph")).to_have_text([MARKUP, "Edited by the shop"])
        block.locator("summary", has_text="camera").click()
        expect(block.get_by_role("listitem")).to_contain_text([said])
        expect(block.locator("img, script, style")).to_have_count(0)
