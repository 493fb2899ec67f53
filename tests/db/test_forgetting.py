import pytest

from db.reading import discovered_of, read_product
from db.removal import delete_reviews
from db.tables import work
from tests.support.alerts import burst, steady
from tests.support.catalogue import (
    ScriptedModels,
    deletion,
    drain,
    once,
    refresher_of,
    review,
    reviews_of,
    rows,
    store,
    tables_holding,
)

WORD = "kowalczyk"
NAMING = [
    review("a", "k1", "The kowalczyk is terrible to everyone.", 1),
    review("a", "k2", "The Kowalczyk is awful on the phone.", 1),
    review("a", "k3", "The kowalczyk is horrible and slow.", 1),
]
IDS = [each.review_id for each in NAMING]


def discover(database, *aspects):
    with database.write() as connection:
        found = {"aspects": aspects, "review_count": 100}
        connection.execute(work.update().values(discovered=found))


def terms(database):
    return {each["name"]: each["terms"] for each in discovered_of(database, "a")["aspects"]}


@pytest.fixture
def due(database):
    store(database, [*reviews_of("a"), *NAMING], aspects="auto")
    discover(database, {"name": WORD, "terms": []}, {"name": "battery", "terms": []})


def edit_then_delete(database):
    store(database, [review("a", each, "Never mind.") for each in IDS], aspects="auto")
    delete_reviews(database, "a", IDS)


@pytest.mark.parametrize(
    "remove",
    [
        lambda database: [delete_reviews(database, "a", [each], erase=True) for each in IDS],
        lambda database: store(database, [deletion("a", each) for each in IDS]),
        edit_then_delete,
    ],
    ids=["erase", "ingest", "edit"],
)
def test_an_aspect_goes_with_the_last_review_that_named_it(database, due, remove):
    drain(database)
    assert read_product(database, "a").summary(WORD)
    remove(database)
    assert tables_holding(database, WORD) == set()
    assert read_product(database, "a").summary("battery")
    drain(database)
    assert tables_holding(database, WORD) == set()


def test_a_running_job_does_not_bring_the_aspect_back(database, due):
    models = ScriptedModels(once(lambda: delete_reviews(database, "a", IDS)))
    assert refresher_of(database, models).refresh()[0].outcome == "published"
    assert tables_holding(database, WORD) == set()


def test_an_alert_on_an_aspect_goes_with_its_name(database):
    store(database, [*steady(), *burst("The hinge is terrible."), NAMING[0]], aspects="auto")
    discover(database, {"name": WORD, "terms": ["hinge"]})
    drain(database)
    assert WORD in [each.aspect for each in rows(database, "alerts")]
    delete_reviews(database, "a", IDS)
    assert tables_holding(database, WORD) == set()


def test_an_aspect_stays_while_a_review_names_it(database, due):
    drain(database)
    delete_reviews(database, "a", IDS[1:])
    assert read_product(database, "a").summary(WORD)


@pytest.mark.parametrize(
    ("term", "text"),
    [("nowak", "The NOWAKS!"), ("nowak", "Nowak's"), ("ferry", "ferries"), ("van dam", "Van-Dam")],
)
def test_only_the_terms_that_left_with_the_review_go(database, term, text):
    store(database, [*reviews_of("a"), review("a", "gone", f"{text} Speaker, battery.")])
    discover(
        database,
        {"name": "speaker", "terms": [term, "battery", "woofer"]},
        {"name": "durability", "terms": []},
    )
    delete_reviews(database, "a", ["gone"])
    assert terms(database) == {"speaker": ["battery", "woofer"], "durability": []}


def test_a_built_in_aspect_outlasts_the_only_review_that_used_its_name(database):
    only = review("a", "gone", "The price is great.")
    store(database, [*reviews_of("a"), only], aspects="auto")
    discover(database, {"name": "price", "terms": []})
    drain(database)
    delete_reviews(database, "a", ["gone"])
    assert "price" in terms(database)
