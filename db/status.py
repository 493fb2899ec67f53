"""The service's state. The fields' docstrings are the API reference's descriptions."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import with_config

Stall = Literal["no_worker", "every_worker_has_a_problem"]


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class LiveWorker:
    """A worker that has reported lately."""

    name: str
    """Its host and process id."""
    problem: str | None
    """Why it cannot work, such as a model that will not load. Null if it can."""
    is_loading: bool = False
    """It is downloading or loading models, and takes no product until it is done."""
    device: str | None = None
    """What its models run on, such as `cpu`. Null until it has loaded some."""
    precision: str | None = None
    """The kind of numbers that they compute with, such as `int8`. Null likewise."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class RunningJob:
    """A product that is being summarised."""

    product_id: str
    """The product's id."""
    product_name: str | None = None
    """Its name, if it has one."""
    worker: str
    """The name of the worker, or of the `revsum run`, that has it. One may have many."""
    attempt: int
    """Which attempt this is, from 1."""
    started_at: datetime
    """When the attempt began."""
    progress: str | None
    """The step that it has reached, in words. Null in its first seconds."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Retry:
    """A product that is `due` again because an attempt failed."""

    product_id: str
    """The product's id."""
    product_name: str | None = None
    """Its name, if it has one."""
    attempt: int
    """Which attempt failed, from 1."""
    failed_at: datetime
    """When it failed."""
    worker: str
    """The name of the worker that made it."""
    cause: str
    """The error, with passwords and reviews' words masked."""
    next_try_at: datetime
    """From when a worker may try again. If that is past, it waits for a free worker."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Status:
    """The first four counts add up to the number of products."""

    current: int
    """The products whose summaries are up to date."""
    due: int
    """Those that wait for a worker."""
    running: int
    """Those that are being summarised."""
    failed: int
    """Those that have used up their attempts."""
    outdated: int
    """Those of the current ones that other models or an older pipeline made."""
    oldest_due_seconds: float | None
    """The longest wait among due and running products. Null if there are none."""
    workers: tuple[LiveWorker, ...]
    """The live workers, in order of name."""
    jobs: tuple[RunningJob, ...]
    """The running jobs, oldest first."""
    retrying: int = 0
    """Those of the due products that have failed an attempt."""
    retries: tuple[Retry, ...] = ()
    """The first 20 of those, in order of id."""
    stalled: Stall | None = None
    """Why no worker can work, or null.

    `no_worker` means that products are due, while no worker is alive and no job is running.
    """


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Failure:
    """A product that has used up its attempts. Its last summaries stay published."""

    product_id: str
    """The product's id."""
    product_name: str | None = None
    """Its name, if it has one."""
    attempts: int
    """How many were made."""
    failed_at: datetime
    """When the last one failed."""
    worker: str
    """The name of the worker that made it."""
    cause: str
    """The error, with passwords and reviews' words masked."""
    traceback: str | None
    """Where in the code it arose. Null if the worker died."""


@dataclass(frozen=True, kw_only=True, slots=True)
class FinishedJob:
    outcome: str
    seconds: float
    stage_seconds: Mapping[str, float]
