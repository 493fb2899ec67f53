"""A summary with no text says why."""

import pytest

from db.tables import summaries
from revsum import Revsum
from tests.support.catalogue import SECRET, drain, review, reviews_of, store


@pytest.fixture
def service(database, database_url):
    with Revsum(database_url) as service:
        yield service


def reason(service, aspect="overall"):
    summary = service.show("a").summary(aspect)
    assert (summary.text is None) == (summary.no_text_reason is not None)
    return summary.no_text_reason


def test_the_products_own_minimum_decides_what_is_too_few(service, database, command):
    store(database, reviews_of("a"), min_reviews=4)
    drain(database)
    assert (reason(service), reason(service, "battery")) == (None, "too_few_reviews")

    store(database, [review("a", "new")], min_reviews=4)
    [shown] = command("show", "a", "--aspect", "battery", "--json").json["summaries"]
    assert shown["no_text_reason"] == "too_few_reviews"


def test_bare_ratings_have_nothing_to_quote_and_other_languages_are_named(service, database):
    store(database, [review("a", f"r{number}", "") for number in range(5)])
    drain(database)
    for unread, expected in {
        0: "nothing_quotable",
        2: "nothing_quotable",
        3: "not_english",
    }.items():
        with database.write() as connection:
            connection.execute(summaries.update().values(unread_count=unread))
        assert reason(service) == expected


@pytest.mark.parametrize("aspect", [None, "battery"])
def test_a_text_is_hidden_and_then_withheld_until_the_next_job(service, database, aspect):
    store(database, reviews_of("a"))
    drain(database)

    service.hide("a", aspect=aspect, reason="asked to")
    assert reason(service, "battery") == "hidden"
    assert reason(service, "speaker") == (None if aspect else "hidden")
    service.unhide("a", aspect=aspect)
    assert reason(service, "battery") == "withheld"
    drain(database)
    assert reason(service, "battery") is None


def test_a_takedown_withholds_the_text_that_drew_on_the_review(service, database):
    store(database, [*reviews_of("a"), review("a", "secret", SECRET)])
    drain(database)
    service.delete("a", "secret")
    assert reason(service, "camera") == "withheld"
