"""The pages in headless Chromium."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

from db.monitoring import report_alive, report_problem, unfinished
from tests.support.catalogue import OPINIONS, drain, queue_of, review, reviews_of, rows, store
from tests.support.shop import shop
from tests.support.web import READ_TOKEN, TOKEN, fail_what_is_due, listening

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

MARKUP = '"><img src=x onerror=alert(1)><script>alert(2)</script>{{ 7*7 }}'


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def tokens():
    return {}


@pytest.fixture
def page(browser, configure, tokens):
    """Fails the test if a page breaks its security policy or asks another host for anything."""
    configure(**tokens)
    with listening() as address, browser.new_context(base_url=address) as context:
        page, logged, asked = context.new_page(), [], []
        page.on("console", lambda message: logged.append(message.text))
        page.on("request", lambda request: asked.append(request.url))
        yield page
    assert [text for text in logged if "Content Security Policy" in text] == []
    assert [url for url in asked if not url.startswith((address, "data:"))] == []


def test_from_the_list_to_a_highlighted_review(page, database):
    store(database, reviews_of("tablets/10 inch", "other"))
    drain(database)
    key = {"product_id": "tablets/10 inch", "aspect": "overall", "rating": 0, "position": 0}
    cited = rows(database, "citations", **key)[0]
    text = OPINIONS[int(cited.review_id[1:])][1]

    page.goto("/")
    page.get_by_role("searchbox").fill("TABLET")
    page.keyboard.press("Enter")
    expect(page.get_by_role("rowheader")).to_have_text(["tablets/10 inch"])
    page.get_by_role("link", name="tablets/10 inch").click()
    expect(page.get_by_text("Machine-generated")).to_be_visible()
    page.locator(".prose").get_by_role("link", name=cited.sentence).click()

    expect(page.locator("mark").first).to_have_text(text[cited.start_char : cited.end_char])
    expect(page.locator(".words").first).to_have_text(text)


def test_catalogue_is_sorted_and_the_breadcrumb_leads_back_to_it(page, database):
    store(database, shop())
    drain(database)
    listed = page.locator("tbody th a")

    page.goto("/")
    page.get_by_label("Sort by").select_option("Best rating")
    page.get_by_role("button", name="Show").click()
    expect(listed).to_have_text(["loved", "mixed", "quiet", "hated", "lucky", "unlucky"])

    page.get_by_label("Category").select_option("Men")
    page.get_by_label("Aspect").select_option("speaker")
    page.get_by_label("Sort by").select_option("Most complaints")
    page.get_by_role("button", name="Show").click()
    expect(listed).to_have_text(["hated", "mixed", "unlucky"])
    expect(page.get_by_role("row", name="mixed")).to_contain_text("3 of 12 complain")
    expect(page.locator(".pager")).to_have_text("1–3 of 3")

    page.get_by_role("link", name="mixed").click()
    expect(page.get_by_role("heading", name="say about speaker")).to_be_visible()
    page.get_by_label("Breadcrumb").get_by_role("link", name="Products").click()
    expect(listed).to_have_text(["hated", "mixed", "unlucky"])


def test_products_from_two_searches_are_compared(page, database):
    store(database, shop())
    drain(database)

    page.goto("/?search=loved")
    page.get_by_label("Compare loved").check()
    page.get_by_role("button", name="Compare ticked").click()
    page.get_by_role("link", name="Add a product").click()
    page.get_by_role("searchbox").fill("hated")
    page.keyboard.press("Enter")
    page.get_by_label("Compare hated").check()
    page.get_by_role("button", name="Compare ticked").click()

    expect(page.get_by_role("columnheader")).to_contain_text(["loved", "hated"])
    speaker = page.locator("tr", has=page.get_by_role("rowheader", name="speaker"))
    expect(speaker.get_by_role("cell")).to_contain_text(["None counted", "100% 6"])
    page.get_by_role("link", name="Remove loved").click()
    expect(page.get_by_role("columnheader")).to_have_count(1)


def test_filters_and_key_points_work_by_keyboard(page, database):
    store(database, reviews_of("a"))
    drain(database)
    point = rows(database, "key_points", aspect="speaker", rating=1)[0]

    def tab_to(link):
        page.wait_for_load_state()
        for _ in range(60):
            page.keyboard.press("Tab")
            if link.evaluate("link => link === document.activeElement"):
                return page.keyboard.press("Enter")
        pytest.fail("The Tab key does not reach the link.")

    page.goto("/products/a")
    tab_to(page.get_by_role("link", name="1 star: 3 reviews"))
    expect(page.get_by_role("heading", name="What 1-star reviews say")).to_be_visible()
    expect(page.locator(".aspects")).not_to_contain_text("battery")
    tab_to(page.get_by_role("link", name="speaker: 0 praise, 3 complain"))
    expect(page.get_by_role("heading", name="say about speaker")).to_be_visible()
    tab_to(page.locator(".points").get_by_role("link", name=point.text))
    expect(page.locator("article:has(mark)")).to_have_count(point.review_count)


def test_reviews_are_paged_with_none_split_or_lost(page, database):
    text = "The battery is great. The speaker is terrible."
    store(database, [review("a", f"r{n:02}", text) for n in range(20)])
    drain(database)
    page.goto("/products/a/reviews?revision=0")
    expect(page.get_by_text("The summary has changed")).to_be_visible()
    expect(page.locator("article")).to_have_count(12)
    page.get_by_role("link", name="Next page").click()
    expect(page.locator("article .note")).to_have_text([f"Review r{n}" for n in range(12, 20)])
    expect(page.locator("mark")).to_have_count(16)


@pytest.mark.parametrize("tokens", [{"api_token": TOKEN, "api_read_token": READ_TOKEN}])
def test_operator_signs_in_and_requeues_a_failed_job(page, database):
    store(database, reviews_of("a/b", "c"))
    fail_what_is_due(database, "made-up fault")

    def sign_in(token):
        page.goto("/operations")
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator(".cause").first).to_contain_text("made-up fault")

    sign_in(READ_TOKEN)
    expect(page.get_by_role("button", name="Requeue")).to_have_count(0)
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    sign_in(TOKEN)
    page.get_by_role("button", name="Requeue a/b").click()

    expect(page.get_by_role("status")).to_have_text("Requeued 1 product.")
    assert unfinished(database) == {"a/b": "due", "c": "failed"}


def test_markup_stays_text_and_every_page_fits_a_phone(page, database):
    text = f"The battery is great {MARKUP} and {'o' * 80}."
    store(database, [review(MARKUP, MARKUP, text, title=MARKUP, category=MARKUP)])
    drain(database)
    store(database, [review(MARKUP, "new", "The speaker is terrible.")])
    fail_what_is_due(database, "<script>alert(3)</script>")
    store(database, reviews_of("running"))
    queue_of(database).claim()
    report_problem(database, MARKUP, MARKUP)
    report_alive(database, MARKUP, 600)
    product = f"/products/{quote(MARKUP, safe='')}"
    page.set_viewport_size({"width": 320, "height": 640})

    for path, shown in {
        "/": MARKUP,
        f"/?search=x{quote(MARKUP)}": MARKUP,
        f"/?category={quote(MARKUP)}&aspect=battery&sort=complaints": MARKUP,
        f"/compare?product={quote(MARKUP)}&product=running": MARKUP,
        product: MARKUP,
        f"{product}?aspect={quote(MARKUP)}": MARKUP,
        f"{product}/reviews": text,
        "/operations": "<script>alert(3)</script>",
        f"{product}-missing": "There is no product",
    }.items():
        page.goto(path)
        assert shown in page.locator("main").inner_text()
        assert page.locator("img, script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path


def test_empty_states_say_what_to_do_and_a_dotted_id_has_a_page(page, database):
    page.goto("/")
    expect(page.locator(".empty")).to_contain_text("revsum run")
    store(database, reviews_of(".."))
    page.reload()
    page.get_by_role("link", name="..").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("..")
    expect(page.locator(".empty")).to_contain_text("revsum worker")


def test_page_of_another_origin_can_neither_read_nor_write(browser, configure, database):
    store(database, reviews_of("a"))
    script = """async revsum => {
        const body = '[{"product_id": "b", "rating": 5}]';
        const tries = await Promise.allSettled([
            fetch(`${revsum}/v1/products`),
            fetch(`${revsum}/v1/products/a`, {method: "DELETE"}),
            fetch(`${revsum}/v1/reviews`, {method: "POST", mode: "no-cors", body}),
        ]);
        return tries.map(each => each.status);
    }"""
    with (
        listening() as revsum,
        listening() as other,
        browser.new_context(bypass_csp=True) as context,
    ):
        page = context.new_page()
        page.goto(other)
        assert page.evaluate(script, revsum) == ["rejected"] * 3
        assert [row.product_id for row in rows(database, "products")] == ["a"]
        assert page.evaluate(script, other) == ["fulfilled"] * 3


def test_api_reference_works_from_the_servers_own_files(page):
    page.goto("/docs")
    page.get_by_role("button", name=re.compile("List Changes")).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"next_cursor": 0')
