import pytest

from tests.support.alerts import HAZARD, ON_AN_ASPECT, burst, steady
from tests.support.catalogue import drain, review, store

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture(autouse=True)
def products(database):
    hazard = review("b", "h", f"[red]\x1b[2J {HAZARD}", version="[b]\x1b[2J1")
    store(database, [*steady(), *burst(ON_AN_ASPECT), review("a", "undated"), hazard])
    drain(database)


def test_alerts_are_listed_and_acknowledged(command):
    safety, rising = command("alerts", "--json").json
    assert (safety["product_id"], safety["kind"], safety["review_ids"]) == ("b", "safety", ["h"])
    assert (rising["topic"], rising["rate"], rising["earlier_rate"]) == ("battery", 8 / 29, 0)
    assert command("alerts", "a", "--json").json == [rising]
    assert "8 of 29 reviews since 2024-02-23 (28%), against 0 of 159" in command("alerts").out

    assert command("acknowledge", safety["alert_id"]).status == 0
    assert command("alerts", "--open", "--json").json == [rising]
    none = command("alerts", "b", "--open")
    assert (none.out, "requeue --outdated" in none.err) == ("No such alerts.\n", True)
    assert "There is no product 'c'" in command("alerts", "a", "c").err
    assert "There is no alert 'x'" in command("acknowledge", "x").err


def test_trends_are_charted(command, database):
    store(database, burst("The battery is great.", "praised"))
    drain(database)
    chart = command("trends", "a", "--aspect", "Battery").out
    assert chart.splitlines()[-2].split()[:7] == ["2024-02-26", "20", "2.8", "0", "0%", "8", "40%"]
    assert "1 review with no date is left out." in chart
    assert "▁▁▁▁▁▁▁▁█" in command("trends", "a").out
    assert "complain" not in command("trends", "praised").out
    assert "No review has a version" in command("trends", "a", "--by", "version").out
    months = command("trends", "a", "--by", "month", "--json").json["periods"]
    assert [each["aspects"]["battery"]["negative_count"] for each in months] == [0, 8]


def test_users_text_cannot_steer_the_terminal(command):
    shown = command("alerts").out + command("trends", "b").out
    assert "[b]\ufffd[2J1" in shown
    assert "\x1b" not in shown
