"""The busiest read takes a shorter way than the others, and must give the same."""

import pytest
from pydantic import TypeAdapter

from db.tables import summaries
from revsum import Product
from tests.support.catalogue import drain, review, reviews_of, rows, store, watching_statements
from tests.support.web import TOKEN, bearer

PATH = "/v1/products/a/summaries"


@pytest.mark.parametrize("which", [{}, {"aspect": "battery"}, {"rating": 1}, {"aspect": "none"}])
def test_summaries_are_sent_as_their_documented_type_would_be(client, database, which):
    store(database, [*reviews_of("a", "b"), review("a", "é", '🔋 The "battery" is great.', 4.5)])
    drain(database)
    client.post("/v1/products/a/hide", json={"aspect": "speaker", "reason": "asked to"})
    store(database, [review("a", "new")])
    product = client.app.state.service.show("a", **which)

    assert client.get(PATH, params=which).content == TypeAdapter(Product).dump_json(product)


def test_one_statement_reads_every_row_with_its_exact_scores(client, database):
    store(database, reviews_of("a", "b"))
    drain(database)
    with database.write() as connection:
        connection.execute(summaries.update().values(rouge1_recall=0.1 + 0.2))
    statements = []
    with watching_statements(lambda statement, _: statements.append(statement)):
        sent = client.get(PATH).json()["summaries"]

    assert len(statements) == 1
    assert {each["rouge1_recall"] for each in sent} == {0.1 + 0.2}
    for table, field in (("key_points", "text"), ("citations", "review_id")):
        assert sorted(
            (summary["aspect"], summary["rating"], part["position"], part[field])
            for summary in sent
            for part in summary[table]
        ) == sorted(
            (row.aspect, row.rating, row.position, getattr(row, field))
            for row in rows(database, table, product_id="a")
        )


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_programs_may_keep_an_answer_and_browsers_may_not(connect, database):
    store(database, reviews_of("a"))
    client = connect(api_token=TOKEN)

    kept = client.get(PATH, headers=bearer(TOKEN)).headers
    assert kept["cache-control"] == "private, no-cache"
    assert (
        client.get(PATH, headers=bearer(TOKEN) | {"If-None-Match": kept["etag"]}).status_code == 304
    )
    scripted = client.get(PATH, headers=bearer(TOKEN) | {"Sec-Fetch-Site": "same-origin"})
    assert scripted.headers["cache-control"] == "no-store"
    client.post("/sign-in", data={"token": TOKEN})
    for path in (PATH, "/v1/products/a", "/v1/status"):
        assert client.get(path).raise_for_status().headers["cache-control"] == "no-store"
