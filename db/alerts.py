"""Read and acknowledge alerts. Under a hide they keep their figures and lose their words."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import with_config

from db.alerting import UNNAMED, mark_seen
from db.connection import Database
from db.feed import announce
from db.statements import chunks
from db.tables import REVIEW_KEY, hides, opinions, products, reviews
from db.tables.alerting import alert_reviews, alerts
from db.work import lock

AlertKind = Literal["safety", "rising"]
_Query = sa.Select[*tuple[Any, ...]]


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Alert:
    alert_id: str
    """Unique in the catalogue."""
    product_id: str
    """The product that it is about."""
    product_name: str | None
    """Its name, if it has one."""
    kind: AlertKind
    """`safety` for reports of a hazard, and `rising` for a complaint that has grown."""
    topic: str
    """The kind of hazard, or what the complaint is about."""
    aspect: str | None
    """The topic again, if it is one of the product's aspects."""
    is_new_topic: bool
    """The topic has no name, so one reviewer's words stand for it."""
    quote: str | None
    """One reviewer's words, if any may be quoted."""
    review_count: int
    """The reviews behind it."""
    out_of: int
    """All the reviews with text, or for a rising alert the recent ones."""
    rate: float
    """`review_count` as a share of `out_of`."""
    since: datetime | None
    """For a rising alert, when the recent reviews begin."""
    earlier_count: int | None
    """For a rising alert, the reviews before `since` that made the complaint."""
    earlier_out_of: int | None
    """All the reviews that those are counted among."""
    earlier_rate: float | None
    """`earlier_count` as a share of `earlier_out_of`."""
    p_value: float | None
    """For a rising alert, the chance of such a rise by luck, allowing for all that was tried."""
    latest_at: datetime | None
    """The date of its newest review."""
    acknowledged_at: datetime | None
    """None while it is open."""
    review_ids: tuple[str, ...]
    """In order of id."""


@dataclass(frozen=True, kw_only=True, slots=True)
class AlertCount:
    kind: AlertKind
    is_acknowledged: bool
    count: int


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class AlertReview:
    review_id: str
    """The review's id."""
    rating: float | None
    """Its stars."""
    title: str
    """Its title."""
    text: str
    """Its whole text."""
    created_at: datetime | None
    """Its date."""
    version: str | None
    """Of the product, if the review names one."""
    start_char: int
    """Where in `text` the words that raised the alert begin, in code points."""
    end_char: int
    """Where they end, exclusive."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class AlertEvidence:
    alert: Alert
    """The alert itself."""
    total: int
    """The reviews on all pages. Those under a hide of their product or aspect are left out."""
    reviews: tuple[AlertReview, ...]
    """The newest first."""


def list_alerts(
    database: Database,
    product_ids: Collection[str],
    kind: AlertKind | None,
    acknowledged: bool | None,
    offset: int,
    limit: int | None,
) -> list[Alert]:
    """Open ones first; among those, safety first and then the newest."""
    is_acknowledged = alerts.c.acknowledged_at.is_not(None)
    query = _of_products(sa.select(alerts), product_ids)
    if kind:
        query = query.where(alerts.c.kind == kind)
    if acknowledged is not None:
        query = query.where(is_acknowledged == acknowledged)
    newest = alerts.c.latest_at.desc().nulls_last()
    query = query.order_by(is_acknowledged, alerts.c.kind.desc(), newest, *alerts.primary_key)
    with database.read() as connection:
        return _alerts(connection, query.offset(offset).limit(limit))


def count_alerts(database: Database, product_ids: Collection[str]) -> list[AlertCount]:
    """Of every kind and state, even those with none."""
    query = sa.select(alerts.c.kind, sa.func.count(), sa.func.count(alerts.c.acknowledged_at))
    rows = database.fetch(_of_products(query, product_ids).group_by(alerts.c.kind))
    found = {kind: (total - seen, seen) for kind, total, seen in rows}
    kinds: Sequence[AlertKind] = ("safety", "rising")
    return [
        AlertCount(kind=kind, is_acknowledged=is_seen, count=found.get(kind, (0, 0))[is_seen])
        for kind in kinds
        for is_seen in (False, True)
    ]


def read_alert(database: Database, alert_id: str, offset: int, limit: int) -> AlertEvidence | None:
    with database.read() as connection:
        alert = _alert(connection, alert_id)
        if alert is None:
            return None
        query = (
            sa.select(*reviews.c["review_id", "rating", "title", "text", "created_at", "version"])
            .add_columns(*alert_reviews.c["start_char", "end_char"])
            .join_from(alert_reviews, reviews)
            .where(alert_reviews.c.product_id == alert.product_id, ~_IS_HIDDEN)
            .where(alert_reviews.c.alert_id == alert_id)
        )
        total = connection.execute(query.with_only_columns(sa.func.count())).scalar_one()
        ordered = query.order_by(reviews.c.created_at.desc().nulls_last(), reviews.c.review_id)
        page = connection.execute(ordered.offset(offset).limit(limit)).mappings()
        return AlertEvidence(
            alert=alert, total=total, reviews=tuple(AlertReview(**row) for row in page)
        )


def acknowledge(
    database: Database, alert_id: str, *, undo: bool, most_reviews: int | None
) -> Alert | None:
    """Return the alert as it is afterwards. It stays as it was if it has over `most_reviews`."""
    with database.write() as connection:
        owner = sa.select(alerts.c.product_id).filter_by(alert_id=alert_id)
        lock(connection, connection.scalars(owner))
        alert = _alert(connection, alert_id)
        if alert is None or (most_reviews is not None and alert.review_count > most_reviews):
            return alert
        mark_seen(connection, alert.product_id, alert_id, is_seen=not undo)
        after = _alert(connection, alert_id)
        if after != alert:
            announce(connection, {alert.product_id: "updated"})
        return after


_ON_HIDDEN_ASPECT = (
    sa.exists()
    .where(opinions.c.aspect == hides.c.aspect)
    .where(*(opinions.c[n] == alert_reviews.c[n] for n in (*REVIEW_KEY, "start_char")))
    .correlate(hides, alert_reviews)
)
# The `paper` profile's opinions have other spans, so the alert's own aspect is needed too.
_OWNER = alerts.alias()
_OF_HIDDEN_ASPECT = (
    sa.exists()
    .where(_OWNER.c.alert_id == alert_reviews.c.alert_id, _OWNER.c.aspect == hides.c.aspect)
    .correlate(hides, alert_reviews)
)
_IS_HIDDEN = (
    sa.exists()
    .where(hides.c.product_id == alert_reviews.c.product_id, hides.c.review_id == "")
    .where((hides.c.aspect == "") | _ON_HIDDEN_ASPECT | _OF_HIDDEN_ASPECT)
    .correlate(alert_reviews)
)


def _of_products(query: _Query, product_ids: Collection[str]) -> _Query:
    return query.where(alerts.c.product_id.in_(product_ids)) if product_ids else query


def _alert(connection: sa.Connection, alert_id: str) -> Alert | None:
    return next(iter(_alerts(connection, sa.select(alerts).filter_by(alert_id=alert_id))), None)


def _alerts(connection: sa.Connection, query: _Query) -> list[Alert]:
    """The details are fetched apart, so that the rows which a page skips cost none."""
    rows = connection.execute(query).all()
    start, end = alert_reviews.c.start_char, alert_reviews.c.end_char
    words = (
        sa.select(sa.func.substr(reviews.c.text, start + 1, end - start))
        .join_from(alert_reviews, reviews)
        .where(*(alert_reviews.c[each.name] == each for each in alerts.primary_key))
        .where(alert_reviews.c.review_id == alerts.c.quoted_review_id, ~_IS_HIDDEN)
        .scalar_subquery()
    )
    described = sa.select(alerts.c.alert_id, products.c.name, words).join_from(alerts, products)
    members = sa.select(alerts.c.alert_id, alert_reviews.c.review_id).join_from(
        alerts, alert_reviews
    )
    details, review_ids = {}, defaultdict(list)
    for chunk in chunks(row.alert_id for row in rows):
        these = alerts.c.alert_id.in_(chunk)
        for alert_id, name, quote in connection.execute(described.where(these)):
            details[alert_id] = name, quote
        for alert_id, review_id in connection.execute(members.where(these)):
            review_ids[alert_id].append(review_id)
    return [_made(row, *details[row.alert_id], review_ids[row.alert_id]) for row in rows]


def _made(row: sa.Row[Any], name: str | None, quote: str | None, ids: Collection[str]) -> Alert:
    stored = {key: value for key, value in row._mapping.items() if key != "quoted_review_id"}
    if row.is_new_topic and quote is None:
        stored["topic"] = UNNAMED
    return Alert(
        **stored,
        product_name=name,
        quote=quote,
        rate=row.review_count / row.out_of,
        earlier_rate=row.earlier_out_of and row.earlier_count / row.earlier_out_of,
        review_ids=tuple(sorted(ids)),
    )
