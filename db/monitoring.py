"""What operators ask: how far behind is the service, who is working, and what has failed."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from db.connection import Database
from db.recipes import RecipeBody
from db.statements import chunks, now, upsert
from db.status import Failure, FinishedJob, LiveWorker, Retry, RunningJob, Stall, Status
from db.tables import attempts, products, recipes, reviews, work, workers
from db.work import is_claimable, state_at

Fingerprinter = Callable[[RecipeBody], str]
"""The fingerprint that today's code and models would give a recipe's results."""

_RETRIES_IN_STATUS = 20
_SILENT = "The worker stopped answering."
_PRODUCT_NAME = (
    sa.select(products.c.name)
    .where(products.c.product_id == work.c.product_id)
    .label("product_name")
)


def read_status(database: Database, fingerprint: Fingerprinter) -> Status:
    with database.read() as connection:
        moment = now(connection)
        states = sa.select(state_at(moment).label("state")).join_from(
            work, products, work.c.product_id == products.c.product_id
        )
        state = states.subquery().c.state
        counts = {"current": 0, "due": 0, "running": 0, "failed": 0}
        for name, count in connection.execute(sa.select(state, sa.func.count()).group_by(state)):
            counts[name] = count
        oldest = connection.scalar(sa.select(sa.func.min(work.c.due_since)).where(~work.c.failed))
        outdated = sa.select(sa.func.count()).where(is_outdated(connection, fingerprint))
        alive = sa.select(*(workers.c[each.name] for each in fields(LiveWorker))).where(
            workers.c.alive_until > moment
        )
        running = (
            sa.select(work.c.product_id, work.c.progress, attempts.c.worker, attempts.c.started_at)
            .add_columns(attempts.c.number.label("attempt"), _PRODUCT_NAME)
            .join_from(work, attempts, work.c.lease_token == attempts.c.id)
            .where(work.c.lease_expires_at > moment)
            .order_by(attempts.c.id)
        )
        live = [LiveWorker(**row) for row in connection.execute(alive.order_by("name")).mappings()]
        retrying = connection.execute(
            sa.select(sa.func.count()).where(_is_retrying(moment))
        ).scalar_one()
        first_retries = _retries(moment).limit(min(retrying, _RETRIES_IN_STATUS))
        return Status(
            **counts,
            outdated=connection.execute(outdated.select_from(work)).scalar_one(),
            oldest_due_seconds=oldest and round((moment - oldest).total_seconds(), 3),
            workers=tuple(live),
            jobs=tuple(RunningJob(**row) for row in connection.execute(running).mappings()),
            retrying=retrying,
            retries=tuple(Retry(**row) for row in connection.execute(first_retries).mappings()),
            stalled=_stall(live, counts),
        )


def _stall(live: Collection[LiveWorker], counts: Mapping[str, int]) -> Stall | None:
    if live:
        return "every_worker_has_a_problem" if all(each.problem for each in live) else None
    # `revsum run` works without being a worker.
    return "no_worker" if counts["due"] and not counts["running"] else None


def read_retries(
    database: Database, product_id: str | None, after: str, limit: int | None
) -> list[Retry]:
    with database.read() as connection:
        query = _retries(now(connection)).where(work.c.product_id > after).limit(limit)
        if product_id is not None:
            query = query.where(work.c.product_id == product_id)
        return [Retry(**row) for row in connection.execute(query).mappings()]


def _is_retrying(moment: datetime) -> sa.ColumnElement[bool]:
    """An attempt that is published or given back is not counted, so the counted ones failed."""
    return is_claimable(moment) & (work.c.attempts > 0)


def _retries(moment: datetime) -> sa.Select[*tuple[Any, ...]]:
    # A dead worker's attempt has no outcome until another takes the product over.
    earlier = attempts.alias()
    last = sa.select(sa.func.max(earlier.c.id)).where(
        earlier.c.product_id == work.c.product_id,
        earlier.c.cause.is_not(None) | earlier.c.outcome.is_(None),
    )
    ran_out = work.c.lease_expires_at
    return (
        sa.select(work.c.product_id, _PRODUCT_NAME, attempts.c.worker)
        .add_columns(
            attempts.c.number.label("attempt"),
            sa.func.coalesce(attempts.c.finished_at, ran_out).label("failed_at"),
            sa.func.coalesce(attempts.c.cause, _SILENT).label("cause"),
            sa.func.coalesce(ran_out, work.c.not_before).label("next_try_at"),
        )
        .join_from(work, attempts, attempts.c.id == last.scalar_subquery())
        .where(_is_retrying(moment))
        .order_by(work.c.product_id)
    )


def is_outdated(connection: sa.Connection, fingerprint: Fingerprinter) -> sa.ColumnElement[bool]:
    in_use = sa.select(recipes).where(recipes.c.recipe_id.in_(sa.select(work.c.recipe_id)))
    fresh = {fingerprint(row.body) for row in connection.execute(in_use)}
    return (
        work.c.due_since.is_(None)
        & work.c.fingerprint.is_not(None)
        & work.c.fingerprint.not_in(fresh)
    )


def read_failures(
    database: Database, after: str = "", limit: int | None = None, offset: int = 0
) -> list[Failure]:
    """Products that have used up their attempts, with the last one's error."""
    earlier = attempts.alias()
    last = sa.select(sa.func.max(earlier.c.id)).where(earlier.c.product_id == work.c.product_id)
    query = (
        sa.select(work.c.product_id, work.c.attempts, attempts.c.finished_at.label("failed_at"))
        .add_columns(attempts.c.worker, attempts.c.cause, attempts.c.traceback, _PRODUCT_NAME)
        .join_from(work, attempts, attempts.c.id == last.scalar_subquery())
        .where(work.c.failed, work.c.product_id > after)
        .order_by(work.c.product_id)
        .offset(offset)
        .limit(limit)
    )
    with database.read() as connection:
        return [Failure(**row) for row in connection.execute(query).mappings()]


def recent_jobs(database: Database, limit: int) -> list[FinishedJob]:
    """The latest attempts that have ended, newest first."""
    query = (
        sa.select(attempts.c.outcome, attempts.c.started_at, attempts.c.finished_at)
        .add_columns(attempts.c.stage_seconds)
        .where(attempts.c.finished_at.is_not(None))
        .order_by(attempts.c.id.desc())
        .limit(limit)
    )
    with database.read() as connection:
        return [
            FinishedJob(
                outcome=row.outcome,
                seconds=(row.finished_at - row.started_at).total_seconds(),
                stage_seconds=row.stage_seconds or {},
            )
            for row in connection.execute(query)
        ]


def review_counts(database: Database, product_ids: Collection[str]) -> dict[str, int]:
    query = sa.select(reviews.c.product_id, sa.func.count()).group_by(reviews.c.product_id)
    with database.read() as connection:
        return {
            product_id: count
            for chunk in chunks(product_ids)
            for product_id, count in connection.execute(
                query.where(reviews.c.product_id.in_(chunk))
            )
        }


def unfinished(database: Database, product_ids: Collection[str] | None = None) -> dict[str, str]:
    """The state of each product that is not current: of the named ones, or of all."""
    with database.read() as connection:
        query = sa.select(work.c.product_id, state_at(now(connection)))
        query = query.where(work.c.due_since.is_not(None)).order_by(work.c.product_id)
        queries = (
            [query]
            if product_ids is None
            else [query.where(work.c.product_id.in_(chunk)) for chunk in chunks(product_ids)]
        )
        return {key: state for each in queries for key, state in connection.execute(each)}


def report_alive(database: Database, worker: str, seconds: float) -> None:
    with database.write() as connection:
        moment = now(connection)
        row = {"name": worker, "alive_until": moment + timedelta(seconds=seconds)}
        upsert(connection, workers, [row], replace=["alive_until"])
        long_gone = workers.c.alive_until < moment - timedelta(days=1)
        connection.execute(workers.delete().where(long_gone))


def report_problem(database: Database, worker: str, problem: str | None) -> None:
    report_state(database, worker, problem=problem)


def report_state(database: Database, worker: str, **state: str | bool | None) -> None:
    """Set some of the fields of its `LiveWorker`."""
    with database.write() as connection:
        row = {"name": worker, "alive_until": now(connection), **state}
        upsert(connection, workers, [row], replace=list(state))
