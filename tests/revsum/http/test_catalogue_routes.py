import html
import re

import pytest

from db.removal import delete_product
from tests.support.catalogue import drain, review, reviews_of, store
from tests.support.shop import shop
from tests.support.web import READ_TOKEN, TOKEN, bearer

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def link(page, pattern):
    return html.unescape(re.search(pattern.replace("LINK", 'href="([^"]*)"'), page.text)[1])


def test_sorted_cursor_outlives_its_product_and_fits_no_other_sort(client, database):
    store(database, shop())
    drain(database)
    first = client.get("/v1/products?sort=rating&limit=2").json()
    assert [each["product_id"] for each in first["products"]] == ["loved", "mixed"]
    assert first["total"] == 6

    for product_id in ("loved", "mixed"):
        delete_product(database, product_id)
    cursor = f"cursor={first['next_cursor']}"
    second = client.get(f"/v1/products?sort=rating&limit=2&{cursor}").json()

    assert [each["product_id"] for each in second["products"]] == ["quiet", "hated"]
    for sort in ("reviews", ""):
        assert "not a cursor" in client.get(f"/v1/products?sort={sort}&{cursor}").json()["detail"]


def test_totals_and_comparison_are_served(client, database):
    store(database, shop())
    drain(database)
    totals = client.get("/v1/catalogue?category=Men&aspect=speaker").json()
    assert (totals["product_count"], totals["categories"]) == (3, {"Men": 3, "Women": 2})
    compared = client.get("/v1/compare?product=mixed&product=loved").json()
    assert [each["positive_count"] for each in compared["aspects"][0]["products"]] == [9, 8]
    assert client.get("/v1/compare?product=mixed&product=gone").status_code == 404
    assert client.get("/v1/products?category=%00").status_code == 422


@on_sqlite
def test_list_is_paged_and_its_place_is_carried_to_a_product(client, database):
    store(database, [review(f"p&{n:02}", "r") for n in range(60)])
    second = client.get(link(client.get("/?search=p%26&sort=rating"), 'rel="next" LINK'))
    assert "26–50 of 60" in second.text
    assert link(second, 'rel="prev" LINK') == "/?search=p%26&sort=rating"

    product = client.get(link(second, "LINK><bdi>p&amp;25"))
    assert link(product, r'"Breadcrumb">\s*<a LINK') == "/?search=p%26&sort=rating&page=2"
    assert client.get("/?search=p&page=9").headers["location"] == "/?search=p&page=3"


@on_sqlite
def test_pages_take_a_trailing_slash_unless_it_ends_an_id(client, database):
    store(database, reviews_of("a", "b", "b/"))
    drain(database)
    for asked, reached in {
        "/products/": "/products",
        "/operations/": "/operations",
        "/products/a/?rating=5": "/products/a?rating=5",
        "/products/a/reviews/": "/products/a/reviews",
        "/products/b%2F/": "/products/b%2F",
    }.items():
        assert client.get(asked).headers["location"] == reached
        assert client.get(reached).status_code == 200
    assert "<h1><bdi>b/</bdi>" in client.get("/products/b/").text
    assert client.get("/products/a%2F").status_code == 404
    assert client.get("/v1/products/a/").status_code == 404
    assert client.get("http://localhost//x.invalid/").headers["location"] == "/x.invalid"


@on_sqlite
def test_pages_word_errors_for_people(client, database):
    store(database, reviews_of("a"))
    for path, words in {
        "/products/a?rating=9": "The rating must be at most 5.",
        "/products/a?rating=five": "The rating must be a whole number.",
        "/?sort=best": "The sort must be 'id', 'rating', 'reviews' or 'complaints'.",
        f"/?search={'x' * 256}": "The search can have at most 255 characters.",
        "/?page=0": "A page's number is a whole number",
        "/nowhere": "There is no page at this address.",
        "/sign-out": "use the page's links and buttons",
    }.items():
        page = client.get(path)
        assert page.is_client_error
        assert words in html.unescape(page.text)
        assert link(page, "LINK>Go to the products") == "/"


def test_empty_page_names_its_database_to_an_operator_alone(connect, database_url):
    client = connect(api_token=TOKEN, api_read_token=READ_TOKEN)
    place = database_url.removeprefix("sqlite:///").rpartition("@")[2]
    page = client.get("/", headers=bearer(TOKEN)).text
    assert place in page
    assert "made-up-secret" not in page
    assert place not in client.get("/", headers=bearer(READ_TOKEN)).text


@on_sqlite
def test_empty_page_gives_a_files_whole_path(connect, tmp_path):
    assert f"{tmp_path}/my shop.db" in connect(database_url="sqlite:///my shop.db").get("/").text
