"""In headless Chromium, a link to a claim's reviews while its summary is rewritten."""

import pytest
from playwright.sync_api import expect, sync_playwright

from revsum import Revsum
from tests.support.catalogue import drain, review, rows, store
from tests.support.web import listening

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

PRAISE, COMPLAINT = "The battery is great", "The speaker is terrible"
OVERALL = {"aspect": "overall", "rating": 0}


def add(database, prefix, text, count, rating):
    changes = [review("a", f"{prefix}{n:02}", f"{text}.", rating) for n in range(count)]
    store(database, changes, max_words=60)
    drain(database)


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def service(database, database_url):
    add(database, "p", PRAISE, 20, 5)
    add(database, "c", COMPLAINT, 14, 1)
    with Revsum(database_url) as service:
        yield service


@pytest.fixture
def page(browser, configure, service):
    """The product's page, as it was before the test changes anything."""
    with listening() as address, browser.new_context(base_url=address) as context:
        page = context.new_page()
        page.goto("/products/a")
        yield page


def follow(page, within, subject):
    page.locator(within).get_by_role("link", name=subject).click()


def expect_marked(page, text):
    expect(page.locator("mark").first).to_have_text(text)
    assert set(page.locator("mark").all_inner_texts()) == {text}


def position_of(database, subject):
    return next(r.position for r in rows(database, "key_points", **OVERALL) if subject in r.text)


def test_key_point_is_paged_to_its_end_though_another_takes_its_place(page, database):
    before = position_of(database, "battery")
    follow(page, ".points", "battery")
    expect(page.locator(".pager")).to_contain_text("1–12 of 20")
    add(database, "d", COMPLAINT, 30, 1)
    assert position_of(database, "speaker") == before

    page.get_by_role("link", name="Next page").click()
    expect(page.locator(".notice")).to_contain_text("It still says this")
    expect(page.locator(".pager")).to_contain_text("13–20 of 20")
    expect(page.locator(".tally")).to_contain_text("20 of the product's 64 reviews")
    expect_marked(page, PRAISE)
    page.get_by_role("link", name="Previous page").click()
    expect(page.locator(".pager")).to_contain_text("1–12 of 20")
    expect(page.locator(".notice")).to_have_count(0)
    expect_marked(page, PRAISE)


def test_key_point_that_has_gone_says_so_and_offers_the_others(page, database, service):
    service.delete("a", *(f"p{n:02}" for n in range(20)))
    drain(database)
    follow(page, ".points", "battery")
    expect(page.get_by_role("heading", level=1)).to_contain_text("not in the summary now")
    assert "battery" not in page.locator("main").inner_text()
    follow(page, ".points", "speaker")
    expect_marked(page, COMPLAINT)


def test_sentences_are_told_apart_after_one_is_left_out(page, service):
    praise, complaint = (each.get_attribute("href") for each in page.locator(".prose a").all())
    service.leave_out("a", page.locator(".prose a").first.inner_text())
    page.goto(complaint)
    expect_marked(page, COMPLAINT)
    page.goto(praise)
    expect(page.get_by_role("heading", level=1)).to_contain_text("not in the summary now")
    expect(page.locator("article")).to_have_count(0)


def test_sentence_gives_way_to_a_pin_and_comes_back(page, service):
    service.pin("a", text="Our own words.")
    follow(page, ".prose", "battery")
    expect(page.locator(".tally")).to_contain_text("The shop has put its own words")
    expect(page.locator(".prose")).to_have_text("Our own words.")
    service.unpin("a")
    page.reload()
    expect_marked(page, PRAISE)


def test_outdated_link_with_only_a_position_shows_no_claims_reviews(page, database, service):
    link = f"/products/a/reviews?key_point=0&revision={service.show('a').revision}"
    add(database, "d", COMPLAINT, 30, 1)
    page.goto(link)
    expect(page.get_by_role("heading", level=1)).to_have_text("The summary has changed")
    expect(page.locator("article")).to_have_count(0)
    page.get_by_role("link", name="Read all reviews").click()
    page.get_by_role("searchbox").fill("batter")
    page.keyboard.press("Enter")
    expect(page.locator(".tally")).to_contain_text("20 of the product's 64 reviews")
    expect_marked(page, "battery")
