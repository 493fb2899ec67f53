"""What is dangerous, and what has got worse."""

from collections.abc import Sequence
from typing import get_args

from db import requeueing
from db.alerts import (
    Alert,
    AlertCount,
    AlertEvidence,
    AlertKind,
    acknowledge,
    count_alerts,
    list_alerts,
    read_alert,
)
from db.trends import MAX_PERIODS, TooManyPeriodsError, Trend, TrendUnit, read_trend
from revsum.api.checks import check_choice, check_page, checked_aspect, checked_id, no_product
from revsum.api.reading import Reading
from revsum.errors import InputError, NotFoundError, public_errors

_MOST_PRODUCTS = 10_000


class Alerts(Reading):
    @public_errors()
    def alerts(
        self,
        *product_ids: str,
        kind: AlertKind | None = None,
        acknowledged: bool | None = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> list[Alert]:
        """The alerts of these products, or of all: open before acknowledged, safety first."""
        check_choice("kind", kind, get_args(AlertKind))
        check_page(offset, limit)
        known = self._known(product_ids)
        return list_alerts(self._database, known, kind, acknowledged, offset, limit)

    @public_errors()
    def alert_counts(self, *product_ids: str) -> list[AlertCount]:
        """How many alerts of each kind are open, and how many acknowledged."""
        return count_alerts(self._database, self._known(product_ids))

    @public_errors()
    def alert(self, alert_id: str, *, offset: int = 0, limit: int = 100) -> AlertEvidence:
        """One alert with its reviews, the newest first."""
        check_page(offset, limit)
        found = read_alert(self._database, checked_id(alert_id), offset, limit)
        if found is None:
            raise _no_alert(alert_id)
        return found

    @public_errors()
    def acknowledge(
        self, alert_id: str, *, undo: bool = False, review_count: int | None = None
    ) -> Alert:
        """Mark an alert as seen, or with `undo` as open. New reviews may reopen it.

        Give the `review_count` that you saw, and an alert that has grown since is left as it is.
        """
        alert = acknowledge(
            self._database, checked_id(alert_id), undo=undo, most_reviews=review_count
        )
        if alert is None:
            raise _no_alert(alert_id)
        if review_count is not None and alert.review_count > review_count:
            raise InputError("The alert has gained reviews since you saw it. Read it again first.")
        return alert

    @public_errors()
    def trends(
        self, product_id: str, *, aspect: str | None = None, by: TrendUnit | None = None
    ) -> Trend:
        """Each period's reviews, mean rating, and each aspect's praise and complaints.

        With an aspect, only its counts. With no `by`, the period suits the reviews' dates.
        """
        check_choice("period", by, get_args(TrendUnit))
        aspect = None if aspect is None else checked_aspect(aspect)
        try:
            trend = read_trend(self._database, checked_id(product_id), aspect, by)
        except TooManyPeriodsError as span:
            raise InputError(
                f"The reviews run from {span}, which is over the limit of "
                f"{MAX_PERIODS:,} periods. Choose a longer period than a {by}."
            ) from None
        if trend is None:
            raise no_product(product_id)
        if aspect not in (None, "overall", *trend.aspects):
            raise NotFoundError(
                f"{product_id!r} has no opinions on {aspect!r} "
                f"(it has: {', '.join(trend.aspects) or 'none'})."
            )
        return trend

    def _known(self, product_ids: Sequence[str]) -> set[str]:
        if len(product_ids) > _MOST_PRODUCTS:
            raise InputError(f"Name at most {_MOST_PRODUCTS:,} products, or none for all.")
        wanted = set(map(checked_id, product_ids))
        if wanted and (unknown := wanted - requeueing.known_products(self._database, wanted)):
            raise no_product(min(unknown))
        return wanted


def _no_alert(alert_id: str) -> NotFoundError:
    return NotFoundError(
        f"There is no alert {alert_id!r} now: it may have passed, or its reviews have gone. "
        "List the alerts again."
    )
