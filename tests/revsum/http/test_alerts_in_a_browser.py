"""Alerts and trends in headless Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.alerts import HAZARD, ON_AN_ASPECT, burst, steady
from tests.support.catalogue import drain, review, store
from tests.support.web import listening

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def page(chromium, configure):
    with listening() as address, sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page(base_url=address)
        browser.close()


def test_from_an_alert_to_its_reviews_and_its_trend(page, database):
    hazard = review("a/b", "h", f"The display is great. {HAZARD}")
    store(database, [*steady("a/b"), *burst(ON_AN_ASPECT, "a/b", count=30), hazard])
    drain(database)

    page.goto("/")
    page.get_by_role("link", name="Alerts", exact=True).click()
    page.get_by_role("link", name="Read the review", exact=True).click()
    expect(page.locator(".words")).to_have_text(hazard.text)
    expect(page.locator("mark")).to_have_text(HAZARD.removesuffix("."))

    page.go_back()
    page.get_by_role("button", name="Acknowledge").first.click()
    expect(page.get_by_role("link", name="Acknowledged 1")).to_be_visible()
    expect(page.locator("article h2")).to_have_text(["Rising complaint battery"])

    page.get_by_role("link", name="a/b").click()
    expect(page.get_by_role("img", name="Praise and complaints on battery by week")).to_be_visible()
    page.get_by_role("link", name="Rising complaint: battery").click()
    page.get_by_role("link", name="Next page").click()
    expect(page.get_by_text("26–30 of 30")).to_be_visible()
    expect(page.locator("mark")).to_have_text([ON_AN_ASPECT.removesuffix(".")] * 5)

    page.get_by_role("link", name="See the trend").click()
    page.get_by_role("link", name="Month").click()
    expect(page.get_by_role("row", name="2024-02")).to_contain_text("30 26%")
    expect(page.get_by_text("1 review with no date is left out.")).to_be_visible()
