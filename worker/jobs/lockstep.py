"""Run several small jobs side by side, so that their texts share the models' batches.

Each job has a thread, but only one runs at a time. It runs until it needs a model. When all are
waiting, their requests go to the model as one.
"""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, pairwise
from queue import SimpleQueue
from typing import Any, Generic, TypeVar, cast

from worker.pipeline.errors import ModelError
from worker.pipeline.models.roles import Models

T = TypeVar("T")
Job = Callable[[Models, Callable[[], float]], T]
"""It is given the models, and a clock that counts only its own share of the time."""

# Earlier steps go first, so that the jobs ahead wait for the rest.
_STEP_ORDER = """opinions meanings embed read_as_paper blend clauses condense_as_paper
    entailment chat stars""".split()


@dataclass(frozen=True, kw_only=True, slots=True)
class _Call:
    method: str
    columns: Sequence[Sequence[Any]]
    options: tuple[Any, ...]

    @property
    def kind(self) -> tuple[int, tuple[Any, ...]]:
        return _STEP_ORDER.index(self.method), self.options


class _Runner(Generic[T]):
    """One job's thread. To the job, it stands in for the models."""

    result: T

    def __init__(self, job: Job[T], models: Models) -> None:
        self.call: _Call | None = None
        self.seconds = 0.0
        self._models = models
        self._resumed_at = 0.0
        self._replies = SimpleQueue[object]()
        self._pauses = SimpleQueue[BaseException | None]()
        self._thread = threading.Thread(target=self._run, args=(job,), daemon=True)
        self._thread.start()

    def __getattr__(self, name: str) -> Any:
        return partial(self._ask, name) if name in _STEP_ORDER else getattr(self._models, name)

    def resume(self, reply: object) -> None:
        """Returns when the job needs a model again, or has ended."""
        self.call, self._resumed_at = None, time.perf_counter()
        self._replies.put(reply)
        error = self._pauses.get()
        self.seconds = self._clock()
        if error:
            raise error

    def stop(self) -> None:
        """As on Ctrl-C, an unfinished job gives its lease back."""
        self._replies.put(SystemExit())

    def join(self) -> None:
        self._thread.join()

    def _run(self, job: Job[T]) -> None:
        try:
            self._reply()
            self.result = job(cast(Models, self), self._clock)
            self._pauses.put(None)
        except BaseException as error:
            self._pauses.put(error)

    def _ask(self, method: str, *arguments: Any) -> Any:
        if not arguments[0]:
            return getattr(self._models, method)(*arguments)
        columns = [each for each in arguments if isinstance(each, Sequence)]
        self.call = _Call(method=method, columns=columns, options=arguments[len(columns) :])
        self._pauses.put(None)
        return self._reply()

    def _reply(self) -> object:
        reply = self._replies.get()
        if isinstance(reply, BaseException):
            raise reply
        return reply

    def _clock(self) -> float:
        return self.seconds + time.perf_counter() - self._resumed_at


def in_lockstep(jobs: Sequence[Job[T]], models: Models) -> list[T]:
    runners = [_Runner(job, models) for job in jobs]
    try:
        for runner in runners:
            runner.resume(None)
        while waiting := {runner: runner.call for runner in runners if runner.call}:
            kind = min(call.kind for call in waiting.values())
            calls = {runner: call for runner, call in waiting.items() if call.kind == kind}
            started = time.perf_counter()
            replies = _answer(list(calls.values()), models)
            seconds = time.perf_counter() - started
            rows = sum(len(call.columns[0]) for call in calls.values())
            for (runner, call), reply in zip(calls.items(), replies, strict=True):
                runner.seconds += seconds * len(call.columns[0]) / rows
                runner.resume(reply)
        return [runner.result for runner in runners]
    finally:
        # All are told first: another Ctrl-C may cut the waiting short.
        for runner in runners:
            runner.stop()
        for runner in runners:
            runner.join()


def _answer(calls: Sequence[_Call], models: Models) -> list[object]:
    """After an unforeseen error each call is made alone, so that only the job at fault gets it."""
    columns = zip(*(call.columns for call in calls), strict=True)
    try:
        method = getattr(models, calls[0].method)
        results = method(*(list(chain(*parts)) for parts in columns), *calls[0].options)
    except ModelError as error:
        return [error] * len(calls)
    except Exception as error:
        return [error] if len(calls) == 1 else [_answer([call], models)[0] for call in calls]
    edges = accumulate((len(call.columns[0]) for call in calls), initial=0)
    return [results[start:end] for start, end in pairwise(edges)]
