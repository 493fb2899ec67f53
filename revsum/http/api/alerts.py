"""Alerts and trends."""

from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, ConfigDict, Field

from revsum import Alert, AlertEvidence, AlertKind, Trend
from revsum.http import parameters as given
from revsum.http.ids import PRODUCT
from revsum.http.parameters import OrNone, ProductId, Service

_AlertId = Annotated[
    str, Path(description="An `alert_id` from the list of alerts.", examples=["75aaa93e23d5ffbf"])
]

router = APIRouter(tags=["Alerts and trends"])


class AlertPage(BaseModel):
    alerts: list[Alert] = Field(description="Open before acknowledged, safety first, then newest.")
    total: int = Field(description="The alerts on all pages.")


class Acknowledgement(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"undo": False}]})

    undo: bool = Field(False, description="Reopen the alert instead.")
    review_count: int | None = Field(
        None, ge=0, description="As you saw it. If the alert has grown since, nothing is changed."
    )


@router.get("/alerts")
def list_alerts(
    service: Service,
    product_id: Annotated[str, Query(description="Only this product's.")] = "",
    kind: Annotated[AlertKind | None, OrNone, Query(description="Only this kind.")] = None,
    acknowledged: Annotated[
        bool | None, OrNone, Query(description="`false` for only the open ones.")
    ] = None,
    offset: given.Offset = 0,
    limit: given.Limit = 50,
) -> AlertPage:
    """Reports of a hazard, and complaints that have grown."""
    products = [product_id] if product_id else []
    return AlertPage(
        alerts=service.alerts(
            *products, kind=kind, acknowledged=acknowledged, offset=offset, limit=limit
        ),
        total=sum(
            each.count
            for each in service.alert_counts(*products)
            if kind in (None, each.kind) and acknowledged in (None, each.is_acknowledged)
        ),
    )


@router.get("/alerts/{alert_id}")
def get_alert(
    alert_id: _AlertId, service: Service, offset: given.Offset = 0, limit: given.Limit = 50
) -> AlertEvidence:
    """One alert, with a page of its reviews."""
    return service.alert(alert_id, offset=offset, limit=limit)


@router.post("/alerts/{alert_id}/acknowledge")
def acknowledge_alert(alert_id: _AlertId, order: Acknowledgement, service: Service) -> Alert:
    """Mark an alert as seen.

    One new report reopens a safety alert. A rising alert reopens when most of its reviews are new.
    """
    return service.acknowledge(alert_id, undo=order.undo, review_count=order.review_count)


@router.get(PRODUCT + "/trends")
def get_trends(
    product_id: ProductId, service: Service, aspect: given.Aspect = None, by: given.By = None
) -> Trend:
    """For each period: reviews, mean rating, and each aspect's praise and complaints."""
    return service.trends(product_id, aspect=aspect, by=by)
