import base64
import json
from urllib.parse import quote

import pytest
from prometheus_client.parser import text_string_to_metric_families

from db.removal import delete_product
from tests.support.catalogue import (
    SECRET,
    SECRET_WORD,
    between_queries,
    contents,
    drain,
    queue_of,
    review,
    reviews_of,
    rows,
    store,
)
from tests.support.web import fail_what_is_due, records_of

JSON = {"Content-Type": "application/json"}


@pytest.fixture
def published(database):
    store(database, [*reviews_of("a"), review("a", "secret", SECRET)])
    drain(database)


def get(client, path, **query):
    return client.get(path, params=query or None).raise_for_status().json()


def every_page(client, path, name, **query):
    found, cursor = [], ""
    while cursor is not None:
        page = get(client, path, **query, limit=2, cursor=cursor)
        assert 1 <= len(page[name]) <= 2
        found, cursor = found + page[name], page["next_cursor"]
    return found


def test_posting_twice_changes_nothing(client, database):
    records = [*records_of("a"), {"product_id": "a", "rating": 4}, {"product_id": "a", "rating": 4}]
    first = client.post("/v1/reviews", json=records)
    assert (first.status_code, first.json()["added"]) == (202, 8)
    stored = contents(database, ("reviews", "work"))

    second = client.post("/v1/reviews", json=records).json()

    assert (second["added"], second["changed"], second["unchanged"]) == (0, 0, 8)
    assert contents(database, ("reviews", "work")) == stored


def test_every_rejected_item_has_its_cause_and_the_rest_load(client, database):
    causes = {
        '{"product_id": "a", "rating": 9}': "not from 1 to 5",
        '{"product_id": "a", "rating": 1e999}': "not a number of stars",
        '{"product_id": "a", "rating": %s}' % ("9" * 400): "not from 1 to 5",
        '{"product_id": "a\\u0000", "rating": 5}': "control character",
        '{"product_id": "\\ud800", "rating": 5}': "broken Unicode",
        '{"product_id": "a", "\\ud800": 5}': "is not a field",
        '{"product_id": "a", "rating": 5, "deleted": 1e300}': "not true or false",
        '{"product_id": "a", "rating": 5, "author": %s}' % ("[" * 500 + "]" * 500): "nested deeper",
        '{"text": "Fine."}': "product_id is missing",
        '"Fine."': "this is a str",
    }
    good = '{"product_id": "a", "text": "Crisp\\u0000 display \\ud83d."}'
    body = f"[{','.join([good, *causes, *causes, *causes])}]"

    report = client.post("/v1/reviews", content=body, headers=JSON).json()

    assert (report["read"], report["added"], report["rejected"]) == (31, 1, 30)
    assert [each["index"] for each in report["rejections"]] == list(range(1, 31))
    for rejection, cause in zip(report["rejections"], [*causes.values()] * 3, strict=True):
        assert cause in rejection["cause"]
    assert [row.text for row in rows(database, "reviews")] == ["Crisp display \ufffd."]


def test_bad_requests_name_their_cause(client, published):
    def cursor(value):
        return base64.urlsafe_b64encode(json.dumps(value).encode()).decode()

    reads = {
        "/v1/products/%00/summaries": "is not an id",
        "/v1/products/%ED%A0%80/summaries": "is not an id",
        f"/v1/products/{'x' * 256}/summaries": "is not an id",
        "/v1/products/a/summaries?aspect=%00": "is not an id",
        "/v1/products/a/summaries?rating=6": "rating",
        "/v1/products?search=%00": "search",
        "/v1/products?limit=201": "limit",
        "/v1/products?cursor=é": "not a cursor",
        "/v1/products?cursor=" + cursor("\0"): "is not an id",
        "/v1/failed?cursor=" + cursor("\ud800"): "not a cursor",
        "/v1/products/a/opinions?cursor=" + cursor(["r", 2**70, 0, ""]): "not a cursor",
        "/v1/products/a/opinions?cursor=" + cursor(["\0", 0, 0, ""]): "not the place",
        f"/v1/products/a/opinions?key_point={2**70}": "key_point",
        "/v1/products/a/opinions?key_point=0&sentence=0": "not both",
        f"/v1/changes?after={2**63}": "after",
    }
    writes = {
        ("/v1/reviews", b'{"product_id": "a", "rating": 5}'): "JSON array",
        ("/v1/reviews", b'[{"product_id": '): "not valid JSON",
        ("/v1/reviews", b'["caf\xe9"]'): "not UTF-8",
        ("/v1/reviews", b"[" * 100_000): "too deep",
        ("/v1/reviews", b"[" + b"9" * 5000 + b"]"): "too long",
        ("/v1/requeue", b"{}"): "Give product_ids",
        ("/v1/requeue", b'{"product_ids": ["\\ud800"]}'): "is not an id",
        ("/v1/products/a/hide", b'{"reason": "\\u0000"}'): "plain text",
        ("/v1/products/a/hide", b'{"reason": "x", "review": "r0"}'): "review: Extra inputs",
    }
    answers = [(client.get(path), cause) for path, cause in reads.items()] + [
        (client.post(path, content=body, headers=JSON), cause)
        for (path, body), cause in writes.items()
    ]
    for answer, cause in answers:
        assert answer.status_code == 422, answer.url
        assert cause in answer.json()["detail"]
    for path in ("b/summaries", "b/opinions", "a/opinions?key_point=99"):
        assert client.get(f"/v1/products/{path}").status_code == 404


def test_any_id_can_be_read_and_deleted(client, database):
    ids = ["a/b", "/a//b/", "a b", "50%", "a%2Fb", "a?b#c", "a+b", "v1.2", "..", "平板/Ёж 🔋"]
    ids += ["a", "a/summaries", "a/opinions", "a/reviews/r0", "a/hide"]
    records = [{"product_id": each, "review_id": "r0", "rating": 5} for each in ids]
    records += [{"product_id": each, "review_id": "x/reviews/ü", "rating": 5} for each in ids]
    client.post("/v1/reviews", json=records).raise_for_status()

    for product_id in reversed(ids):
        encoded, raw = (quote(product_id, safe=s).replace(".", "%2E") for s in ("", "/"))
        for spelling in (encoded, raw):
            assert get(client, f"/v1/products/{spelling}/summaries")["product_id"] == product_id
        assert get(client, f"/v1/products/{encoded}")["product_id"] == product_id
        one = client.delete(f"/v1/products/{raw}/reviews/{quote('x/reviews/ü', safe='')}")
        assert one.json() == {"deleted": ["x/reviews/ü"]}
        assert client.delete(f"/v1/products/{encoded}").json() == {"deleted": ["r0"]}
        assert client.delete(f"/v1/products/{encoded}").status_code == 404
    assert rows(database, "products") == []


def test_erased_review_does_not_come_back(client):
    client.post("/v1/reviews", json=records_of("a"))
    assert client.delete("/v1/products/a/reviews/r0?erase=true").json() == {"deleted": ["r0"]}
    assert client.delete("/v1/products/a/reviews/r0").status_code == 404
    report = client.post("/v1/reviews", json=records_of("a")).json()
    assert (report["added"], report["skip_reasons"]) == (0, {"erased for good": 1})


def test_products_are_searched_and_paged(client, database, published):
    others = ["B_1", "bx1", "100%", "Ёлка [2]"]
    store(database, [review(each, "r", rating=2, category="Toys") for each in others])

    def found(**query):
        return [each["product_id"] for each in get(client, "/v1/products", **query)["products"]]

    listed = {each["product_id"]: each for each in every_page(client, "/v1/products", "products")}
    assert list(listed) == sorted(["a", *others])
    assert found(search="b_") == ["B_1"]
    assert found(search="%") == ["100%"]
    assert found(search="ёЛКА [") == ["Ёлка [2]"]
    assert found(search="toy") == found(state="due") == sorted(others)
    points = rows(database, "key_points", aspect="overall", rating=0)
    for side, polarity in (("top_praise", "positive"), ("top_complaint", "negative")):
        assert listed["a"][side] == next(each.text for each in points if each.polarity == polarity)
    assert (listed["a"]["review_count"], listed["a"]["state"]) == (7, "current")
    waiting = listed["bx1"]
    assert (waiting["review_count"], waiting["mean_rating"], waiting["text"]) == (1, 2, None)


def test_summaries_are_filtered_by_aspect_and_rating(client, published):
    def found(query):
        return get(client, f"/v1/products/a/summaries?{query}")["summaries"]

    everything = found("aspect=&rating=")
    assert (everything[0]["aspect"], everything[0]["rating"]) == ("overall", 0)
    assert found("aspect=Battery") == [each for each in everything if each["aspect"] == "battery"]
    assert found("rating=1") == [each for each in everything if each["rating"] == 1]
    assert found("aspect=nothing") == []
    [speaker] = found("aspect=speaker&rating=1")
    assert (speaker["review_count"], speaker["negative_count"], speaker["support_score"]) == (
        3,
        3,
        1,
    )
    assert speaker["key_points"][0]["polarity"] == "negative"
    assert speaker["citations"][0]["sentence"] in speaker["text"]


def test_etag_changes_whenever_the_body_does(client, database, published):
    path = "/v1/products/a/summaries"
    tag = client.get(path).headers["etag"]
    for change in (
        lambda: store(database, [review("a", "new")]),
        lambda: queue_of(database).claim(),
        lambda: client.post("/v1/products/a/hide", json={"reason": "asked to"}),
    ):
        unchanged = client.get(path, headers={"If-None-Match": f'"other", W/{tag}'})
        assert (unchanged.status_code, unchanged.content) == (304, b"")
        change()
        changed = client.get(path, headers={"If-None-Match": tag})
        assert changed.status_code == 200
        tag = changed.headers["etag"]


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_opinions_come_from_one_revision(client, database, published):
    path = "/v1/products/a/opinions?key_point=0"
    whole = get(client, path)
    with between_queries(lambda: delete_product(database, "a")):
        assert get(client, path) == whole
    assert client.get(path).status_code == 404


def test_opinions_behind_an_aspect_a_key_point_and_a_sentence(client, database):
    extra = review("a", "half", "🔋 The display is great. The display is terrible.", 4.5)
    store(database, [*reviews_of("a", "b"), extra])
    drain(database)
    path = "/v1/products/a/opinions"

    def spans(**query):
        found = every_page(client, path, "opinions", **query)
        return [(each["review_id"], each["start_char"], each["end_char"]) for each in found]

    def stored(table, **where):
        found = rows(database, table, product_id="a", **where)
        return [(row.review_id, row.start_char, row.end_char) for row in found]

    assert spans() == stored("opinions")
    assert spans(aspect="display") == stored("opinions", aspect="display")
    assert spans(polarity="negative") == stored("opinions", polarity="negative")
    assert {each[0] for each in spans(aspect="display", rating=5)} == {"half", "r0", "r2"}
    key = {"aspect": "speaker", "rating": 1}
    assert spans(**key, key_point=0) == stored("key_point_reviews", **key, position=0)
    assert spans(**key, sentence=0) == stored("citations", **key, position=0)
    display = get(client, path, aspect="display")
    assert display["review_count"] == 4
    texts = [row.text for row in rows(database, "opinions", product_id="a", aspect="display")]
    assert [each["text"] for each in display["opinions"]] == texts


@pytest.mark.parametrize("scope", [{"review_id": "secret"}, {}], ids=["review", "product"])
def test_hidden_words_are_served_nowhere(client, database, published, scope):
    paths = ["/", "/v1/products", "/v1/products/a/summaries", "/products/a?aspect=camera"]
    for base in ("/v1/products/a/opinions", "/products/a/reviews"):
        paths += [f"{base}?aspect=camera&{part}" for part in ("", "key_point=0", "sentence=0")]

    def showing():
        return [path for path in paths if SECRET_WORD in client.get(path).text]

    shown = showing()
    assert set(shown) >= set(paths[2:])
    hidden = client.post("/v1/products/a/hide", json={**scope, "reason": "asked to"})
    assert hidden.json() == get(client, "/v1/hidden") != {"hidden": []}
    assert showing() == []
    client.post("/v1/requeue", json={"product_ids": ["a"]})
    drain(database)
    assert showing() == []

    assert client.post("/v1/products/a/unhide", json=scope).json() == {"hidden": []}
    drain(database)
    assert showing() == shown


def test_hidden_aspect_leaves_the_others_opinions(client, published):
    client.post("/v1/products/a/hide", json={"aspect": "camera", "reason": "asked to"})
    aspects = {each["aspect"] for each in get(client, "/v1/products/a/opinions")["opinions"]}
    assert "camera" not in aspects
    assert "battery" in aspects


def test_change_feed_resumes_from_its_cursor(client, published):
    cursor = get(client, "/v1/changes?after=")["next_cursor"]
    assert get(client, "/v1/changes", after=cursor) == {"changes": [], "next_cursor": cursor}
    client.delete("/v1/products/a")
    [change] = get(client, "/v1/changes", after=cursor)["changes"]
    assert (change["product_id"], change["kind"]) == ("a", "deleted")


def test_failures_are_listed_measured_and_requeued(client, database, published):
    store(database, reviews_of("b", "c", "d"))
    fail_what_is_due(database, "made-up fault")

    failed = every_page(client, "/v1/failed", "failed")
    assert [each["product_id"] for each in failed] == ["b", "c", "d"]
    assert "made-up fault" in failed[0]["cause"]
    assert client.post("/v1/requeue", json={"product_ids": ["c"]}).json() == {"requeued": ["c"]}

    measured = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(client.get("/metrics").text)
        for sample in family.samples
    }
    assert measured["revsum_backlog_products",] == measured["revsum_products", "current"] == 1
    assert measured["revsum_failed_products",] == 2
    assert measured["revsum_recent_jobs", "failed"] == 3
    assert measured["revsum_oldest_due_seconds",] > 0
    publishing = measured["revsum_stage_seconds", "publish", "max"]
    assert measured["revsum_job_seconds", "median"] > publishing > 0
    assert client.post("/v1/requeue", json={"failed": True}).json() == {"requeued": ["b", "d"]}
    assert get(client, "/v1/status")["due"] == 3


def test_products_name_is_served_searched_and_shown_as_text(client, database):
    name = "<Tab> & Co"
    client.post("/v1/reviews", json=[each | {"product_name": name} for each in records_of("a")])
    drain(database)
    assert get(client, "/v1/products/a")["name"] == name
    assert [each["name"] for each in get(client, "/v1/products", search="tab>")["products"]] == [
        name
    ]
    for page in ("/", "/products/a", "/products/a/reviews"):
        assert "&lt;Tab&gt; &amp; Co" in client.get(page).text
    client.post("/v1/reviews", json=[{"product_id": "a", "text": "A weak lid."}])
    fail_what_is_due(database, "Broken")
    assert "&lt;Tab&gt; &amp; Co" in client.get("/operations").text
