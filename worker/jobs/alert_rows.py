"""Alerts, as the database takes them."""

from collections.abc import Sequence

from db.alerting import UNNAMED
from db.statements import Row
from worker.pipeline.alerts.values import Alert, Basis


def alert_rows(alerts: Sequence[Alert]) -> list[Row]:
    return list(map(_row, alerts))


def _row(alert: Alert) -> Row:
    rising = alert.rising
    dates = [each.review.created_at for each in alert.opinions if each.review.created_at]
    return {
        "kind": alert.kind,
        "subject": f"{rising.basis.name} {rising.name}" if rising else "",
        "topic": alert.topic or UNNAMED,
        "aspect": rising.name if rising and rising.basis is Basis.ASPECT else None,
        "is_new_topic": rising is not None and rising.basis is Basis.MEANING,
        "quoted_review_id": alert.quoted and alert.quoted.review.review_id,
        "out_of": alert.out_of,
        "since": rising and rising.rise.window.since,
        "earlier_count": rising and rising.rise.earlier_count,
        "earlier_out_of": rising and rising.rise.window.earlier,
        "p_value": rising and float(f"{rising.p_value:.2g}"),
        "latest_at": max(dates, default=None),
        "spans": {each.review.review_id: each.span for each in alert.opinions},
    }
