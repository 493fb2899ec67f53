"""What operators ask: how far behind is the service, who is working, and what has failed."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, fields
from datetime import datetime, timedelta

import sqlalchemy as sa

from db.connection import Database
from db.recipes import RecipeBody
from db.statements import chunks, now, upsert
from db.tables import attempts, products, recipes, reviews, work, workers
from db.work import state_at

Fingerprinter = Callable[[RecipeBody], str]
"""The fingerprint that today's code and models would give a recipe's results."""

_PRODUCT_NAME = (
    sa.select(products.c.name)
    .where(products.c.product_id == work.c.product_id)
    .label("product_name")
)


@dataclass(frozen=True, kw_only=True, slots=True)
class LiveWorker:
    name: str
    problem: str | None
    """Why it cannot work, such as a model that will not load."""
    is_loading: bool = False
    """It is downloading or loading models, and takes no product until it is done."""
    device: str | None = None
    precision: str | None = None
    """With `device`, what its models run on. None until it has loaded some."""


@dataclass(frozen=True, kw_only=True, slots=True)
class RunningJob:
    product_id: str
    product_name: str | None = None
    worker: str
    attempt: int
    started_at: datetime
    progress: str | None


@dataclass(frozen=True, kw_only=True, slots=True)
class Status:
    """The first four counts add up to the number of products."""

    current: int
    due: int
    running: int
    failed: int
    outdated: int
    """Current, but made by other models or an older pipeline."""
    oldest_due_seconds: float | None
    """Running products count, since they are not yet published. Failed ones do not."""
    workers: tuple[LiveWorker, ...]
    jobs: tuple[RunningJob, ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class Failure:
    product_id: str
    product_name: str | None = None
    attempts: int
    failed_at: datetime
    worker: str
    cause: str
    traceback: str | None


@dataclass(frozen=True, kw_only=True, slots=True)
class FinishedJob:
    outcome: str
    seconds: float
    stage_seconds: Mapping[str, float]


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
        return Status(
            **counts,
            outdated=connection.execute(outdated.select_from(work)).scalar_one(),
            oldest_due_seconds=oldest and round((moment - oldest).total_seconds(), 3),
            workers=tuple(
                LiveWorker(**row) for row in connection.execute(alive.order_by("name")).mappings()
            ),
            jobs=tuple(RunningJob(**row) for row in connection.execute(running).mappings()),
        )


def is_outdated(connection: sa.Connection, fingerprint: Fingerprinter) -> sa.ColumnElement[bool]:
    in_use = sa.select(recipes).where(recipes.c.recipe_id.in_(sa.select(work.c.recipe_id)))
    fresh = {fingerprint(row.body) for row in connection.execute(in_use)}
    return (
        work.c.due_since.is_(None)
        & work.c.fingerprint.is_not(None)
        & work.c.fingerprint.not_in(fresh)
    )


def read_failures(database: Database, after: str = "", limit: int | None = None) -> list[Failure]:
    """Products that have used up their attempts, with the last one's error."""
    earlier = attempts.alias()
    last = sa.select(sa.func.max(earlier.c.id)).where(earlier.c.product_id == work.c.product_id)
    query = (
        sa.select(work.c.product_id, work.c.attempts, attempts.c.finished_at.label("failed_at"))
        .add_columns(attempts.c.worker, attempts.c.cause, attempts.c.traceback, _PRODUCT_NAME)
        .join_from(work, attempts, attempts.c.id == last.scalar_subquery())
        .where(work.c.failed, work.c.product_id > after)
        .order_by(work.c.product_id)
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
