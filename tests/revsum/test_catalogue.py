import pytest

from revsum import InputError, Revsum
from tests.support.catalogue import drain, review, store
from tests.support.shop import shop

WAITING = ["a-new", "z-new"]
ORDERS = {
    "id": ["a-new", "hated", "loved", "lucky", "mixed", "quiet", "unlucky", "z-new"],
    "rating": ["loved", "mixed", "quiet", "hated", "lucky", "unlucky", *WAITING],
    "reviews": ["mixed", "loved", "hated", "quiet", "lucky", "unlucky", *WAITING],
    "complaints": ["hated", "mixed", "unlucky", "loved", "lucky", "quiet", *WAITING],
}
MEN = {"a-new", "hated", "mixed", "unlucky"}


@pytest.fixture
def service(database, database_url):
    store(database, shop())
    drain(database)
    store(database, [review("a-new", "r", category="Men"), review("z-new", "r", category="Pets")])
    with Revsum(database_url) as service:
        yield service


def ids(products):
    return [each.product_id for each in products]


def test_every_sort_and_filter_pages_alike_by_place_and_by_offset(service):
    for sort, order in ORDERS.items():
        for chosen, kept in (
            ({}, set(order)),
            ({"category": "Men"}, MEN),
            ({"category": "men"}, set()),
            ({"search": "LUCK"}, {"lucky", "unlucky"}),
            ({"search": "e", "category": "Men", "state": "current"}, MEN - {"a-new"}),
            ({"state": "due"}, set(WAITING)),
        ):
            wanted = [each for each in order if each in kept]
            assert ids(service.products(**chosen, sort=sort)) == wanted
            assert service.catalogue_totals(**chosen).product_count == len(wanted)
            after = ""
            for offset, product_id in enumerate(wanted):
                [found] = service.products(**chosen, sort=sort, after=after, limit=1)
                assert found.product_id == product_id
                assert service.products(**chosen, sort=sort, offset=offset, limit=1) == [found]
                after = (found.sort_key, product_id)
            assert service.products(**chosen, sort=sort, after=after) == []


def test_two_reviews_top_no_list_however_mild_the_others(database, service):
    mild = [review("mild", f"r{n}", "The speaker is terrible.", 1) for n in range(3)]
    mild += [review("mild", f"s{n}", "", 2) for n in range(200)]
    two_rated = [review("two-rated", f"r{n}", rating=5 if n < 2 else None) for n in range(30)]
    store(database, [*mild, *two_rated])
    drain(database)

    by_complaints = ids(service.products(aspect="speaker", sort="complaints"))
    assert by_complaints == ["hated", "mixed", "mild", "unlucky"]
    by_rating = ids(service.products(sort="rating"))
    assert by_rating.index("mild") < by_rating.index("two-rated")


def test_totals_count_what_waits_and_offer_the_choices(service):
    totals = service.catalogue_totals()
    assert (totals.product_count, totals.review_count, totals.unsummarised_count) == (8, 34, 2)
    assert totals.categories == {"Men": 4, "Women": 2, "Pets": 1}
    assert totals.aspects == {"battery": 3, "speaker": 3}

    for search in ("", "men"):
        totals = service.catalogue_totals(search, category="Men", aspect="Speaker")
        assert (totals.product_count, totals.review_count, totals.unsummarised_count) == (3, 11, 1)
        assert totals.aspects == {"speaker": 3, "battery": 1}


def test_sorted_list_does_not_go_on_after_a_bare_id(service):
    with pytest.raises(InputError, match=r"\(sort_key, product_id\)"):
        service.products(sort="rating", after="mixed")


def test_products_command(service, command, monkeypatch):
    monkeypatch.setattr("revsum.cli.catalogue._A_READ", 3)
    for sort, order in ORDERS.items():
        listed = command("products", "--sort", sort, "--json").json
        assert [each["product_id"] for each in listed] == order

    flags = ("--category", "Men", "--aspect", "speaker", "--sort", "complaints", "--offset", 1)
    [mixed] = command("products", *flags, "--limit", 1, "--json").json
    assert (mixed["negative_count"], mixed["aspect_review_count"]) == (3, 3)
    assert (mixed["review_count"], mixed["mean_rating"], mixed["aspect_mean_rating"]) == (12, 4, 1)
    shown = command("products", *flags)
    assert "3 (25%)" in shown.out
    assert "2–3 of 3 products, with 11 reviews on speaker" in shown.out
    assert "1 product with no summary" in shown.err
    assert "a-new" in command("products").out

    assert "id, rating, reviews, complaints" in command("products", "--sort", "best").err
    none = command("products", "--category", "men", "--json")
    assert none.json == []
    assert "Men, Women, Pets" in none.err


def test_compare_command(service, command):
    compared = command("compare", "mixed", "a-new", "hated", "mixed", "--json").json
    assert [each["product_id"] for each in compared["products"]] == ["mixed", "a-new", "hated"]
    assert [
        (
            row["aspect"],
            [(each["positive_count"], each["negative_count"]) for each in row["products"]],
        )
        for row in compared["aspects"]
    ] == [("speaker", [(0, 3), (0, 0), (0, 6)]), ("battery", [(9, 0), (0, 0), (0, 0)])]
    assert "speaker" in compared["aspects"][0]["products"][0]["top_complaint"]

    shown = command("compare", *ORDERS["id"]).out
    assert all(each in shown for each in (*ORDERS["id"], "- 3 (25%)", "no summary"))
    assert "There is no product 'gone'" in command("compare", "mixed", "gone").err
    assert "1 to 8 products" in command("compare", *"abcdefghi").err


def test_hidden_words_are_neither_listed_nor_compared(service):
    def shown():
        return repr((service.products("hated", aspect="speaker"), service.compare("hated")))

    assert "terrible" in shown()
    service.hide("hated", reason="asked to")
    assert "terrible" not in shown()
