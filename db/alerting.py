"""Write alerts. Callers hold the product's work row.

An alert is a row of `alerts` whose `spans` give the start and end of its words in each review.
"""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

import sqlalchemy as sa

from db.statements import Row, chunks, now, upsert
from db.tables.alerting import ALERT_KEY, acknowledgements, alert_reviews, alerts

UNNAMED = "a new complaint"
"""The topic of an alert whose reviewers may not be quoted."""

_Seen = Mapping[tuple[str, str], datetime]


def publish_alerts(
    connection: sa.Connection, product_id: str, found: Sequence[Row], changed: Collection[str]
) -> None:
    """Leave out whatever came from the `changed` reviews."""
    wanted = {}
    for alert in found:
        name = "\0".join((product_id, alert["kind"], alert["subject"]))
        key = hashlib.blake2b(name.encode(), digest_size=8).hexdigest()
        wanted[key] = {**alert, "product_id": product_id, "alert_id": key}
    _replace(connection, product_id, _stored(connection, product_id), wanted, changed)


def withdraw_reviews(
    connection: sa.Connection, product_id: str, review_ids: Collection[str]
) -> None:
    """Take edited, hidden or deleted reviews out of the alerts. Nobody has seen them as edited."""
    if not review_ids:
        return
    _forget(connection, review_ids, product_id=product_id)
    stored = _stored(connection, product_id)
    _replace(connection, product_id, stored, stored, review_ids)


def mark_seen(connection: sa.Connection, product_id: str, alert_id: str, *, is_seen: bool) -> None:
    """Acknowledge the reviews that an alert has now, or take that back."""
    stored = _stored(connection, product_id)
    alert = stored[alert_id]
    key = {"product_id": product_id, "alert_id": _lasting_id(alert)}
    if is_seen:
        stamped = {**key, "acknowledged_at": now(connection)}
        upsert(connection, acknowledgements, [{**stamped, "review_id": e} for e in alert["spans"]])
    else:
        _forget(connection, alert["spans"], **key)
    _replace(connection, product_id, stored, stored, ())


def _stored(connection: sa.Connection, product_id: str) -> dict[str, Row]:
    rows = connection.execute(sa.select(alerts).filter_by(product_id=product_id)).mappings()
    stored: dict[str, Row] = {row["alert_id"]: {**row, "spans": {}} for row in rows}
    if stored:
        for row in connection.execute(sa.select(alert_reviews).filter_by(product_id=product_id)):
            stored[row.alert_id]["spans"][row.review_id] = (row.start_char, row.end_char)
    return stored


def _replace(
    connection: sa.Connection,
    product_id: str,
    stored: Mapping[str, Row],
    wanted: Mapping[str, Row],
    left_out: Collection[str],
) -> None:
    gone = set(left_out)
    wanted = {key: _without(e, gone) for key, e in wanted.items() if e["spans"].keys() - gone}
    for alert_id in stored.keys() - wanted.keys():
        connection.execute(alerts.delete().filter_by(product_id=product_id, alert_id=alert_id))
    if not wanted:
        return
    rows = connection.execute(sa.select(acknowledgements).filter_by(product_id=product_id))
    seen = {(row.alert_id, row.review_id): row.acknowledged_at for row in rows}
    for alert_id, alert in wanted.items():
        settled = {**alert, "acknowledged_at": _acknowledged_at(alert, seen)}
        _write_differences(connection, stored.get(alert_id, {"spans": {}}), settled)


def _without(alert: Row, gone: Collection[str]) -> Row:
    spans = {key: span for key, span in alert["spans"].items() if key not in gone}
    quoted = alert["quoted_review_id"] if alert["quoted_review_id"] in spans else None
    return {
        **alert,
        "spans": spans,
        "review_count": len(spans),
        "quoted_review_id": quoted,
        "topic": UNNAMED if alert["is_new_topic"] and not quoted else alert["topic"],
    }


def _acknowledged_at(alert: Row, seen: _Seen) -> datetime | None:
    """One new report reopens a safety alert. A rising one reopens when most of it is new."""
    keys = ((_lasting_id(alert), review_id) for review_id in alert["spans"])
    times = [seen[key] for key in keys if key in seen]
    needed = alert["review_count"] if alert["kind"] == "safety" else alert["review_count"] / 2
    return max(times) if len(times) >= needed else None


def _write_differences(connection: sa.Connection, old: Row, new: Row) -> None:
    row = {name: new[name] for name in alerts.c.keys()}  # noqa: SIM118
    if differing := [name for name in row if name not in old or old[name] != row[name]]:
        upsert(connection, alerts, [row], replace=differing)
    key = {name: new[name] for name in ALERT_KEY}
    for chunk in chunks(old["spans"].keys() - new["spans"].keys()):
        these = alert_reviews.c.review_id.in_(chunk)
        connection.execute(alert_reviews.delete().filter_by(**key).where(these))
    moved = [
        {**key, "review_id": review_id, "start_char": start, "end_char": end}
        for review_id, (start, end) in new["spans"].items()
        if old["spans"].get(review_id) != (start, end)
    ]
    upsert(connection, alert_reviews, moved, replace=["start_char", "end_char"])


def _forget(connection: sa.Connection, review_ids: Collection[str], **key: str) -> None:
    for chunk in chunks(review_ids):
        these = acknowledgements.c.review_id.in_(chunk)
        connection.execute(acknowledgements.delete().filter_by(**key).where(these))


def _lasting_id(alert: Row) -> str:
    return "" if alert["is_new_topic"] else alert["alert_id"]
