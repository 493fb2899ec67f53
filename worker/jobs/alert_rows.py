"""Alerts, as the database takes them."""

from collections.abc import Sequence

from db.statements import Row
from worker.pipeline.alerts.finding import Alert


def alert_rows(alerts: Sequence[Alert]) -> list[Row]:
    return [{"kind": each.kind} for each in alerts]
