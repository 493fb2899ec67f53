"""The product's page and its controls in headless Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.catalogue import drain, review, rows, store
from tests.support.edits import publish, store_as_is
from tests.support.web import listening

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

MARKUP = "</textarea><img src=x onerror=alert(1)><script>alert(2)</script>{{ 7*7 }}"


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, configure, database):
    publish(database)
    phone = {"width": 320, "height": 640}
    with listening() as address, browser.new_context(base_url=address, viewport=phone) as context:
        yield context.new_page()


def press(within, name):
    button = within.get_by_role("button", name=name).first
    with button.page.expect_navigation():
        button.click()


def test_a_sentence_is_left_out_and_a_stale_page_hits_no_other(page, database):
    key = {"aspect": "overall", "rating": 0}
    whole = rows(database, "summaries", **key)[0].text
    first = rows(database, "citations", **key, position=0)[0].sentence
    page.goto("/products/a")
    page.get_by_role("link", name="Edit").click()
    press(page, "Leave out")
    expect(page.locator("del")).to_have_text(first)
    assert first not in rows(database, "summaries", **key)[0].text
    press(page, "Put back")
    assert rows(database, "summaries", **key)[0].text == whole

    store_as_is(database, review("a", "secret", "The camera is great."))
    drain(database)
    press(page, "Leave out: One reviewer says the camera is wonderful")
    expect(page.locator("main")).to_contain_text("may have been rewritten")
    assert rows(database, "left_out") == []


def test_own_words_stay_text_and_are_not_called_machine_generated(page):
    page.goto("/products/a/edit")
    page.get_by_text("Write your own").click()
    page.get_by_label("Your text").fill(MARKUP)
    press(page, "Pin these words")
    for path in ("/products/a/edit", "/products/a"):
        page.goto(path)
        expect(page.locator(".prose")).to_have_text(MARKUP)
        expect(page.get_by_text("Edited by the shop", exact=True)).to_be_visible()
        assert page.locator("img, script, .machine").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 320

    page.goto("/products/a/edit")
    press(page, "Pin: revision 1")
    expect(page.locator("#history")).to_contain_text(MARKUP)
    press(page, "Unpin")
    expect(page.locator("#text .tag")).to_have_text("Machine-generated")


def test_an_aspect_is_renamed_hidden_and_restored(page, database):
    page.goto("/products/a/edit?aspect=battery")
    page.get_by_label("New name").fill("Power")
    press(page, "Rename or merge")
    drain(database)
    page.get_by_label("What to hide").select_option("power")
    page.get_by_label("Reason").fill("A recall")
    press(page, "Hide")
    page.goto("/products/a?aspect=power")
    expect(page.locator(".summary")).to_contain_text("A recall")

    page.get_by_role("link", name="Edit").click()
    press(page, "Unhide")
    press(page, "Undo: battery")
    assert rows(database, "hides") == rows(database, "aspect_edits") == []
    page.get_by_label("Aspect").select_option("wifi")
    press(page.locator("#aspects"), "Drop")
    assert rows(database, "aspect_edits") == [("a", "wifi", None)]


def test_on_a_phone_aspects_come_before_key_points_and_every_product_has_reviews(page, database):
    page.goto("/products/a")
    tops = [page.locator(each).bounding_box()["y"] for each in (".summary", ".aspects", ".points")]
    assert tops == sorted(tops)
    expect(page.locator(".aspects")).to_contain_text("One review can count on both sides")

    store(database, [review("new", "only", "Not read yet.")])
    page.goto("/products/new")
    page.get_by_role("link", name="Read all reviews").click()
    expect(page.locator(".words")).to_have_text("Not read yet.")
