import re

import pytest

from tests.support.alerts import HAZARD, ON_A_NEW_TOPIC, START, burst, steady
from tests.support.catalogue import drain, review, store
from tests.support.web import READ_TOKEN, TOKEN, bearer

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(autouse=True)
def products(database):
    hazard = review(MARKUP, "h", f"{MARKUP}. {HAZARD}", title=MARKUP, version=MARKUP)
    store(database, [*steady("a/b"), *burst(ON_A_NEW_TOPIC, "a/b"), hazard], profile="fast")
    drain(database)


def test_alerts_are_filtered_paged_acknowledged_and_measured(client):
    safety, rising = client.get("/v1/alerts").json()["alerts"]
    assert client.get("/v1/alerts?offset=1").json() == {"alerts": [rising], "total": 2}
    for query in ("kind=rising", "product_id=a%2Fb&kind=&acknowledged=false"):
        assert client.get(f"/v1/alerts?{query}").json() == {"alerts": [rising], "total": 1}
    found = client.get(f"/v1/alerts/{rising['alert_id']}?limit=2").json()
    assert (found["total"], [e["review_id"] for e in found["reviews"]]) == (8, ["new00", "new04"])

    assert 'revsum_open_alerts{kind="safety"} 1.0' in client.get("/metrics").text
    assert client.post(f"/v1/alerts/{safety['alert_id']}/acknowledge", json={}).status_code == 200
    assert 'revsum_open_alerts{kind="safety"} 0.0' in client.get("/metrics").text
    assert client.post("/v1/alerts/gone/acknowledge", json={}).status_code == 404


def test_trends_are_served(client):
    trend = client.get("/v1/products/a%2Fb/trends?aspect=speaker&by=month").json()
    assert [each["aspects"] for each in trend["periods"]] == [
        {"speaker": {"positive_count": 0, "negative_count": days}} for days in (31, 29)
    ]
    assert "<title>2024-02: 95 reviews" in client.get("/products/a%2Fb/trends?by=month").text
    assert client.get("/v1/products/a%2Fb/trends?by=hour").status_code == 422


@pytest.mark.parametrize(
    ("years", "labels"),
    [(4, ["2012", "2013", "2014", "2015"]), (9, ["2012", "2014", "2016", "2018", "2020"])],
)
def test_a_charts_labels_come_at_even_steps(client, database, years, labels):
    dates = [START.replace(year=2012 + each) for each in range(years)]
    store(database, [review("old", str(each.year), created_at=each) for each in dates])
    page = client.get("/products/old/trends?by=year").text
    assert re.findall(r'<text class="middle".*>(.*)</text>', page) == labels


def test_a_wrong_tab_or_period_is_named_for_people(client):
    assert client.get("/alerts?show=").status_code == 200
    assert "The tab must be" in client.get("/alerts?show=all").text
    assert "The period must be" in client.get("/products/a%2Fb/trends?by=hour").text


def test_users_text_stays_text(client):
    alert_id = client.get("/v1/alerts").json()["alerts"][0]["alert_id"]
    for path in ("/alerts", f"/alerts/{alert_id}", f"/products/{MARKUP}/trends"):
        page = client.get(path).text
        assert "&lt;img src=x" in page
        assert MARKUP not in page


def test_a_reader_cannot_acknowledge(connect):
    client, headers = connect(api_token=TOKEN, api_read_token=READ_TOKEN), bearer(READ_TOKEN)
    alert_id = client.get("/v1/alerts", headers=headers).json()["alerts"][0]["alert_id"]
    assert "/acknowledge" not in client.get("/alerts", headers=headers).text
    assert client.post(f"/alerts/{alert_id}/acknowledge", headers=headers).status_code == 403
