from dataclasses import replace

import pytest

from db.removal import delete_reviews
from revsum import InputError, NotFoundError, Revsum
from tests.support.alerts import HAZARD, ON_A_NEW_TOPIC, ON_AN_ASPECT, burst, steady
from tests.support.catalogue import (
    ScriptedModels,
    contents,
    drain,
    once,
    review,
    rows,
    store,
    tables_holding,
    watching_statements,
)

TABLES = ("alerts", "alert_reviews")


@pytest.fixture
def service(database, database_url):
    with Revsum(database_url) as service:
        yield service


def publish(database, changes):
    store(database, changes, profile="fast")
    drain(database)


def test_an_acknowledgement_lasts_until_a_new_report(service, database):
    publish(database, [review("a", "r1", HAZARD)])
    [alert] = service.alerts()
    assert service.acknowledge(alert.alert_id).acknowledged_at
    assert [change.kind for change in service.changes()] == ["updated"] * 2

    publish(database, [review("a", "r2")])
    assert service.alerts(acknowledged=False) == []
    publish(database, [review("a", "r3", "It caught fire.")])
    [reopened] = service.alerts(acknowledged=False)
    assert (reopened.alert_id, reopened.review_ids) == (alert.alert_id, ("r1", "r3"))

    with pytest.raises(InputError, match="gained reviews"):
        service.acknowledge(alert.alert_id, review_count=1)
    assert service.alerts(acknowledged=True) == []
    service.acknowledge(alert.alert_id, review_count=2)
    assert service.acknowledge(alert.alert_id, undo=True).acknowledged_at is None


def test_an_edited_report_is_unseen(service, database):
    publish(database, [review("a", "r1", HAZARD)])
    service.acknowledge(service.alerts()[0].alert_id)
    store(database, [review("a", "r1", f"{HAZARD} Then it caught fire.")], profile="fast")
    assert service.alerts() == []
    drain(database)
    assert len(service.alerts(acknowledged=False)) == 1


@pytest.mark.parametrize("text", [ON_AN_ASPECT, ON_A_NEW_TOPIC])
def test_a_rising_alert_reopens_when_most_of_it_is_new(service, database, text):
    publish(database, steady() + burst(text))
    service.acknowledge(service.alerts()[0].alert_id)
    publish(database, burst(text, count=4, prefix="more"))
    assert [bool(each.acknowledged_at) for each in service.alerts()] == [True]
    publish(database, burst(text, count=8, prefix="most"))
    assert [bool(each.acknowledged_at) for each in service.alerts()] == [False]


def test_takedowns_take_a_topics_words_with_no_worker(service, database):
    publish(database, steady() + burst(ON_A_NEW_TOPIC))
    [quoted] = [row.quoted_review_id for row in rows(database, "alerts")]
    service.hide("a", review_id=quoted, reason="asked to")
    [alert] = service.alerts()
    assert (alert.topic, alert.quote, alert.review_count) == ("a new complaint", None, 7)
    assert quoted not in alert.review_ids

    drain(database)
    [alert] = service.alerts()
    assert "zanzibar" in alert.topic
    assert quoted not in alert.review_ids
    service.acknowledge(alert.alert_id)
    service.delete("a", quoted, *alert.review_ids)
    assert tables_holding(database, "zanzibar") == set()
    with pytest.raises(NotFoundError, match="no alert"):
        service.alert(alert.alert_id)


def test_a_hide_of_a_product_or_an_aspect_withholds_words_and_keeps_figures(service, database):
    publish(database, [*steady(), *burst(ON_A_NEW_TOPIC), review("a", "h", "The battery melted.")])

    def shown():
        return [(e.quote is None, service.alert(e.alert_id).total) for e in service.alerts()]

    service.hide("a", aspect="battery", reason="in dispute")
    assert shown() == [(True, 0), (False, 8)]
    service.hide("a", reason="in dispute")
    assert shown() == [(True, 0), (True, 0)]
    assert "zanzibar" not in repr(service.alerts())
    assert [each.review_count for each in service.alerts()] == [1, 8]


def test_a_hide_of_its_aspect_holds_under_the_paper_profile(service, database):
    store(database, steady(days=20) + burst(f"Well, but {ON_AN_ASPECT}", day=19), profile="paper")
    drain(database)
    assert service.alerts()[0].quote
    service.hide("a", aspect="battery", reason="in dispute")
    assert service.alerts()[0].quote is None


def test_a_review_deleted_during_the_job_is_not_published(service, database):
    store(database, [review("a", "r1", HAZARD), review("a", "r2")])
    models = ScriptedModels(once(lambda: delete_reviews(database, "a", ["r1"])))
    written = []
    with watching_statements(lambda statement, _: written.append(statement)):
        assert len(drain(database, models)) == 2
    assert not any("INTO alert" in each for each in written)


def test_updates_end_as_a_rebuild_and_write_only_what_differs(service, database):
    final = [*steady(), *burst(ON_A_NEW_TOPIC), review("a", "h", HAZARD)]
    passing = burst(ON_AN_ASPECT, prefix="passing")
    publish(database, [*final[:-3], *passing, replace(final[-1], text=f"Well. {HAZARD}")])
    publish(database, final + [replace(each, deleted=True) for each in passing])
    updated = contents(database, TABLES)
    assert len(updated["alerts"]) == 2

    statements = []
    service.requeue("a")
    with watching_statements(lambda statement, _: statements.append(statement)):
        drain(database)
    assert {each.split()[0] for each in statements if " alert" in each} == {"SELECT"}

    service.delete("a")
    publish(database, final)
    assert contents(database, TABLES) == updated
