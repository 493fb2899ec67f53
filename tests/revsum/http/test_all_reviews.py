"""Every review can be read: by the API, the page and the command."""

import re
from datetime import UTC, datetime

import pytest

from tests.support.catalogue import drain, review, store
from tests.support.web import READ_TOKEN, TOKEN, bearer

API, PAGE = "/v1/products/a/reviews", "/products/a/reviews/all"


def on(day, hour=12):
    return datetime(2024, 3, day, hour, tzinfo=UTC)


@pytest.fixture
def stored(database):
    changes = [
        review("a", "fit", "🔋 It fits, and the FIT is good.", 5, created_at=on(1, 0)),
        review("a", "outfit", "A nice outfit. It doesn’t crease.", 4.5, created_at=on(2, 23)),
        review(
            "a", "cafe", "100% for the Café,\nwith C++ [sic].", 2, created_at=on(3), version="2"
        ),
        review("a", "titled", "电池很好", None, title="Poor fit"),
        review("a", "bare", "", 1),
        review("b", "other", "It fits."),
    ]
    store(database, changes)


def ids(client, **query):
    found = client.get(API, params=query).raise_for_status().json()
    return [each["review_id"] for each in found["reviews"]]


def test_search_finds_the_starts_of_words_in_any_case_and_takes_no_patterns(client, stored):
    for search, expected in {
        "fit": ["fit", "titled"],
        "good FITS": ["fit"],
        '"fit is"': ["fit"],
        '"is fit"': [],
        "“café, with”": ["cafe"],
        "CAFÉ": ["cafe"],
        "doesn't": ["outfit"],
        "很好": ["titled"],
        "100% c++ [sic]": ["cafe"],
        "%": ["cafe"],
        "f_t": [],
        "f.t": [],
        "\\ (": [],
        '" "': ["cafe", "outfit", "fit", "bare", "titled"],
    }.items():
        assert ids(client, search=search) == expected, search
    first = client.get(API, params={"search": "fit"}).json()["reviews"][0]
    marked = [first["text"][each["start_char"] : each["end_char"]] for each in first["matches"]]
    assert marked == ["fits", "FIT"]


def test_reviews_are_chosen_by_star_day_and_version_and_sorted(client, stored):
    assert ids(client, rating=5) == ["outfit", "fit"]
    assert ids(client, since="2024-03-01", until="2024-03-02") == ["outfit", "fit"]
    assert ids(client, since="2024-03-03", until="9999-12-31") == ["cafe"]
    assert ids(client, version="2") == ids(client, review_id="cafe") == ["cafe"]
    assert ids(client, sort="oldest") == ["fit", "outfit", "cafe", "bare", "titled"]
    assert ids(client, sort="lowest") == ["bare", "cafe", "outfit", "fit", "titled"]
    assert ids(client, sort="highest", offset=1, limit=2) == ["outfit", "cafe"]
    assert len(ids(client, search="", rating="", since="", until="", sort="")) == 5
    found = client.get(API, params={"search": "it", "rating": 2}).json()
    assert (found["total"], found["review_count"], found["undated_count"]) == (0, 5, 2)
    assert found["star_counts"] == {"5": 2, "4": 0, "3": 0, "2": 0, "1": 0}
    assert "Dates leave out 2 undated reviews" in client.get(f"{PAGE}?since=2024-03-01").text


def test_hidden_reviews_are_neither_listed_nor_found(client, stored):
    client.post("/v1/products/a/hide", json={"review_id": "outfit", "reason": "asked to"})
    assert ids(client, search="crease") == ids(client, review_id="outfit") == []
    assert client.get(API).json()["hidden_count"] == 1
    assert "crease" not in client.get(PAGE).text
    client.post("/v1/products/a/hide", json={"reason": "asked to"})
    assert ids(client) == []
    assert "An operator has hidden" in client.get(PAGE).text


def test_bad_choices_name_their_cause(client, stored):
    for query, cause in {
        "since=2024-03-02&until=2024-03-01": "Swap them",
        "search=%00": "no review can have",
        "version=%00": "no version can have",
        f"search={'+'.join(map(str, range(13)))}": "at most 12 words",
    }.items():
        answer = client.get(f"{API}?{query}")
        assert answer.status_code == 422
        assert cause in answer.json()["detail"]
    assert client.get("/v1/products/c/reviews").status_code == 404


def test_pages_keep_the_search_and_lose_no_review(client, database):
    store(database, [review("a", f"r{n:02}", "Loud." if n % 2 else "Quiet.") for n in range(60)])
    first = client.get(f"{PAGE}?search=loud").text
    second = client.get(re.search('rel="next" href="(.*?)"', first)[1].replace("&amp;", "&")).text
    assert "1–25 of 30" in first
    assert "26–30 of 30" in second
    assert re.findall(r"Review <bdi>(\w+)", first + second) == [f"r{n:02}" for n in range(1, 60, 2)]


def test_only_the_full_token_is_offered_a_hide(connect, stored):
    client = connect(api_token=TOKEN, api_read_token=READ_TOKEN)
    link = "/products/a/hide?review_id=cafe"
    assert link in client.get(PAGE, headers=bearer(TOKEN)).text
    assert link not in client.get(PAGE, headers=bearer(READ_TOKEN)).raise_for_status().text


def test_cursor_of_the_api_leads_to_the_page_that_follows_it(client, database):
    store(database, [review("a", f"r{n:02}") for n in range(30)])
    drain(database)
    cursor = client.get("/v1/products/a/opinions?limit=25").json()["next_cursor"]
    page = client.get(f"/products/a/reviews?cursor={cursor}").text
    assert "25–30 of 30" in page
    assert 'rel="prev" href="/products/a/reviews?page=2"' in page
    missing = client.get("/products/a/reviews?key_point=99")
    assert missing.status_code == 404
    assert "<h2>Key points</h2>" in missing.text
