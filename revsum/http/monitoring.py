"""`/healthz` and `/metrics`. Figures come from the tables, so every server gives the same."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client import CollectorRegistry, Gauge, generate_latest
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4

from revsum import AlertCount, FinishedJob, Status
from revsum.http.parameters import Service

RECENT_JOBS = 1000
_RANKS = {"median": 0.5, "p95": 0.95, "max": 1.0}

router = APIRouter(tags=["Monitoring"])


@router.head("/healthz", include_in_schema=False)
@router.get("/healthz", openapi_extra={"security": []})
def health(service: Service) -> dict[str, str]:
    """200 while the database answers. It needs no token."""
    service.ping()
    return {"status": "ok"}


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(service: Service) -> PlainTextResponse:
    """The backlog, failures, open alerts, and job and stage times, for Prometheus."""
    registry = _measure(service.status(), service.recent_jobs(RECENT_JOBS), service.alert_counts())
    return PlainTextResponse(generate_latest(registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def _measure(
    status: Status, jobs: Sequence[FinishedJob], alerts: Sequence[AlertCount]
) -> CollectorRegistry:
    registry = CollectorRegistry()

    def gauge(name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(f"revsum_{name}", meaning, labels, registry=registry)

    for name, meaning, value in (
        ("backlog_products", "Products that are due or running.", status.due + status.running),
        ("oldest_due_seconds", "The longest wait in the backlog.", status.oldest_due_seconds or 0),
        ("failed_products", "Products that have used up their attempts.", status.failed),
        ("outdated_products", "Products summarised by other models.", status.outdated),
        ("workers", "Live workers.", len(status.workers)),
        ("blocked_workers", "Those with a problem.", sum(bool(w.problem) for w in status.workers)),
    ):
        gauge(name, meaning).set(value)
    products = gauge("products", "Products by state.", "state")
    for state in ("current", "due", "running", "failed"):
        products.labels(state).set(getattr(status, state))
    open_alerts = gauge("open_alerts", "Alerts that nobody has acknowledged.", "kind")
    for each in alerts:
        if not each.is_acknowledged:
            open_alerts.labels(each.kind).set(each.count)

    outcomes = gauge("recent_jobs", f"How the last {RECENT_JOBS} jobs ended.", "outcome")
    counts = dict.fromkeys(("published", "failed", "lost"), 0) | Counter(j.outcome for j in jobs)
    for outcome, count in counts.items():
        outcomes.labels(outcome).set(count)

    published = [job for job in jobs if job.outcome == "published"]
    job_time = gauge("job_seconds", "The time of those that published.", "statistic")
    for statistic, seconds in _statistics([job.seconds for job in published]).items():
        job_time.labels(statistic).set(seconds)
    by_stage = defaultdict(list)
    for job in published:
        for stage, seconds in job.stage_seconds.items():
            by_stage[stage].append(seconds)
    stage_time = gauge("stage_seconds", "Their time in each stage they ran.", "stage", "statistic")
    for stage, times in sorted(by_stage.items()):
        for statistic, seconds in _statistics(times).items():
            stage_time.labels(stage, statistic).set(seconds)
    return registry


def _statistics(times: Sequence[float]) -> Mapping[str, float]:
    ordered = sorted(times)
    return {
        name: ordered[math.ceil(rank * len(times)) - 1] for name, rank in _RANKS.items() if times
    }
