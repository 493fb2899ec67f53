"""Operations, signing in and out, and the reference, in headless Chromium."""

import re

import pytest
from playwright.sync_api import expect

from db.monitoring import report_alive, report_problem, report_state, unfinished
from revsum import DatabaseError, Revsum
from tests.revsum.http.test_browser import MARKUP
from tests.revsum.http.test_browser import browser as browser
from tests.revsum.http.test_browser import page as page
from tests.support.catalogue import drain, queue_of, review, reviews_of, rows, store
from tests.support.web import READ_TOKEN, TOKEN, fail_what_is_due

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def tokens():
    return {"api_token": TOKEN, "api_read_token": READ_TOKEN}


def sign_in(page, path=None, token=TOKEN):
    if path:
        page.goto(path)
    page.get_by_label("Token").fill(token)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_failed_attempts_loading_workers_and_many_jobs_are_shown(page, database):
    store(database, [review(f"p{number:02}", "r") for number in range(31)])
    queue = queue_of(database, retry_seconds=600)
    queue.claim("p00").fail(MARKUP, "", {})
    sign_in(page, "/operations?paused=true")
    expect(page.get_by_role("alert")).to_contain_text("31 products are waiting")
    expect(page.locator("#retries")).to_contain_text(
        re.compile(r"Attempt 1 failed.*Next try in", re.S)
    )
    expect(page.locator("#retries .cause")).to_have_text(MARKUP)

    report_problem(database, "host:1", "no model")
    report_alive(database, "host:1", 600)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Each has a problem")

    report_state(database, "host:2", is_loading=True, device="cuda:0", precision="bfloat16")
    report_alive(database, "host:2", 600)
    assert all(queue.claim() for _ in range(30))
    page.get_by_role("button", name="Try now for p00").click()
    expect(page.get_by_role("status")).to_have_text("Requeued 1 product.")
    expect(page.get_by_role("link", name="Resume")).to_be_visible()
    expect(page.locator("#retries, [role=alert]")).to_have_count(0)
    expect(page.locator("#workers .entry").last).to_contain_text(
        re.compile(r"cuda:0, bfloat16\s+Loading")
    )
    expect(page.locator("#jobs li")).to_have_count(4)
    expect(page.locator("#jobs")).to_contain_text("And 27 more")


@pytest.mark.parametrize("is_summarised", [False, True])
def test_a_products_page_gives_a_failed_attempt_and_the_next(page, database, is_summarised):
    store(database, reviews_of("a"))
    if is_summarised:
        drain(database)
        store(database, [review("a", "new")])
    queue_of(database, retry_seconds=600).claim("a").fail(MARKUP, "", {})
    sign_in(page, "/products/a")

    expect(page.locator(".notice")).to_contain_text(re.compile(r"Attempt 1 .* Next try in", re.S))
    expect(page.locator(".notice .cause")).to_have_text(MARKUP)
    expect(page.get_by_text("waiting for a worker")).to_have_count(0)


def test_failures_have_numbered_pages(page, database):
    store(database, [review(f"p{number:02}", "r") for number in range(27)])
    fail_what_is_due(database, "made-up fault")
    sign_in(page, "/operations?paused=true")
    page.get_by_role("link", name="Next page").click()

    expect(page.locator("#failures .entry > div > a")).to_have_text(["p25", "p26"])
    expect(page.locator("#failures .pager")).to_contain_text("26–27 of 27")


def test_on_a_phone_signing_out_shares_a_row_with_the_name(page):
    page.set_viewport_size({"width": 390, "height": 800})
    sign_in(page, "/operations?paused=true", READ_TOKEN)
    name, form = (page.locator(f".top {each}").bounding_box() for each in (".brand", "form"))
    assert form["y"] < name["y"] + name["height"] / 2


def test_page_refreshes_itself_unless_paused(page, database, monkeypatch):
    monkeypatch.setattr("revsum.http.pages.operations.REFRESH_SECONDS", 1)
    sign_in(page, "/operations?requeued=1")
    store(database, reviews_of("a"))
    fail_what_is_due(database, "made-up fault")

    expect(page.locator("#failures")).to_contain_text("made-up fault")
    expect(page.get_by_role("status")).to_have_count(0)
    page.get_by_role("link", name="Pause and show the traceback").click()

    expect(page.locator("pre")).to_be_visible()
    expect(page.locator("meta[http-equiv=refresh]")).to_have_count(0)
    # A refresh would empty them.
    expect(page.locator("input:not([type=hidden]), textarea, select")).to_have_count(0)
    page.get_by_role("link", name="Resume").click()
    expect(page.get_by_role("link", name="Pause refreshing")).to_be_visible()


def test_page_goes_on_refreshing_while_the_database_is_away(client, monkeypatch):
    def status(_service):
        raise DatabaseError("The database is away.")

    monkeypatch.setattr(Revsum, "status", status)
    answer = client.get("/operations")
    assert (answer.status_code, answer.headers["refresh"]) == (503, "15")
    assert "refresh" not in client.get("/operations?paused=true").headers


def test_hides_and_pins_are_listed_and_lifted(page, database, database_url):
    store(database, reviews_of("a/b", "c"))
    drain(database)
    with Revsum(database_url) as service:
        service.hide("a/b", reason=MARKUP)
        service.hide("a/b", review_id="r0", reason="asked to")
        service.pin("c", aspect="speaker", rating=1, text=MARKUP)
        sign_in(page, "/operations?paused=true", READ_TOKEN)
        expect(page.locator("#hides .cause")).to_have_text([MARKUP, "asked to"])
        expect(page.locator("#pins .cause")).to_have_text(MARKUP)
        expect(page.locator("main button")).to_have_count(0)
        expect(page.locator("main")).not_to_contain_text("test.db")

        sign_in(page, "/sign-in")
        page.goto("/operations?paused=true")
        page.get_by_role("button", name="Unhide all text of a/b").click()
        expect(page.get_by_role("status")).to_contain_text("Lifted the hide")
        page.get_by_role("button", name="Unpin the speaker summary at 1 star of c").click()
        expect(page.get_by_role("status")).to_contain_text("Lifted the pin")
        assert ([each.review_id for each in service.hidden()], service.pins()) == (["r0"], [])


def test_hides_are_paged_and_outlast_their_product(client, database):
    store(database, [review("a", f"r{number:02}") for number in range(11)])
    service = client.app.state.service
    for number in range(11):
        service.hide("a", review_id=f"r{number:02}", reason=f"reason {number:02}")
    service.delete("a")

    first, second = (client.get("/operations", params={"hides": n}).text for n in (1, 2))
    assert (first.count(">Unhide<"), second.count(">Unhide<")) == (10, 1)
    assert "reason 10" in second
    assert "Deleted" in second


def test_requeue_after_the_sign_in_has_expired_says_so_and_leads_back(page, database):
    store(database, reviews_of("a"))
    fail_what_is_due(database, "made-up fault")
    sign_in(page, "/operations?paused=true&requeued=1")
    page.context.clear_cookies()

    page.get_by_role("button", name="Requeue a").click()
    expect(page.get_by_text("That was not done")).to_be_visible()
    sign_in(page, token="wrong")
    expect(page.get_by_text("That was not done")).to_be_visible()
    sign_in(page)

    assert page.url.endswith("/operations?paused=true")
    assert unfinished(database) == {"a": "failed"}


def test_form_with_no_referrer_leads_back_to_the_page_above_it(connect):
    answer = connect(api_token=TOKEN).post("/operations/requeue", data={"failed": "true"})
    assert answer.status_code == 401
    assert 'name="next" type="hidden" value="/operations"' in answer.text


def test_signing_out_ends_access_from_the_reference(page, database):
    store(database, reviews_of("demo-tablet"))
    sign_in(page, "/docs")
    page.get_by_role("button", name=re.compile("Get Summaries")).click()
    page.get_by_role("button", name="Try it out").click()
    expect(page.get_by_role("button", name=re.compile("authoriz", re.I))).to_have_count(0)

    def execute():
        with page.expect_response("**/summaries*") as answer:
            page.get_by_role("button", name="Execute").click()
        assert "authorization" not in answer.value.request.all_headers()
        return answer.value.status, answer.value.headers["cache-control"]

    assert execute() == (200, "no-store")
    expect(page.locator(".curl")).to_contain_text("Authorization: Bearer YOUR_TOKEN")
    other = page.context.new_page()
    other.goto("/docs")
    other.get_by_role("button", name="Sign out").click()
    expect(other.get_by_label("Token")).to_be_visible()

    assert execute() == (401, "no-store")
    from_cache = "path => fetch(path, {cache: 'force-cache'}).then(answer => answer.status)"
    assert page.evaluate(from_cache, "/v1/products/demo-tablet/summaries") == 401


def test_retries_are_paged(client, database):
    store(database, reviews_of("a", "b", "c"))
    for product_id in "ac":
        queue_of(database).claim(product_id).fail("made-up fault", "", {})
    first = client.get("/v1/retries?limit=1").json()
    second = client.get("/v1/retries", params={"cursor": first["next_cursor"]}).json()
    assert [each["product_id"] for each in first["retries"] + second["retries"]] == ["a", "c"]
    assert client.get("/v1/status").json()["retries"] == first["retries"] + second["retries"]
    [only] = client.app.state.service.retries("c")
    assert only.next_try_at == rows(database, "work", product_id="c")[0].not_before
