"""Take several products through the steps together, so that their texts share the models' batches.

A step that lacks a model's answers stops. Once every product has stopped, each model runs once for
all of them, the answers go into their caches, and the steps start again.
"""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TypeVar, TypeVarTuple

from worker.pipeline.cache import Wanted, Workspace
from worker.pipeline.errors import ModelError

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

Steps = Generator[Wanted | None, None, T]
"""It yields what it lacks, and None before each step, where it waits for the other products."""


def shared(
    step: Callable[[*Arguments, Workspace], T], *arguments: *tuple[*Arguments, Workspace]
) -> Steps[T]:
    """The step's result. Its calls to models must depend on nothing but their items and the
    recipe, since one product's call is made for all."""
    *given, workspace = arguments
    assert isinstance(workspace, Workspace)
    yield None
    deferring = replace(workspace, defers=workspace.has_company)
    while True:
        try:
            return step(*given, deferring)  # type: ignore[arg-type]
        except Wanted as wanted:
            lacking = wanted.with_traceback(None)
        yield lacking


def alone(steps: Steps[T]) -> T:
    [result] = together([steps])
    return result


def together(products: Sequence[Steps[T]]) -> Iterator[T]:
    """Each result as it comes. A model's error is raised inside the products that met it."""
    with ExitStack() as stack:
        for steps in products:
            stack.enter_context(closing(steps))
        ready: dict[Steps[T], Exception | None] = dict.fromkeys(products)
        ahead: list[Steps[T]] = []
        while ready:
            lacking: dict[object, dict[Steps[T], Wanted]] = defaultdict(dict)
            for steps, error in ready.items():
                try:
                    wanted = steps.throw(error) if error else next(steps)
                except StopIteration as end:
                    yield end.value
                    continue
                if wanted:
                    lacking[wanted.kind][steps] = wanted
                else:
                    ahead.append(steps)
            ready = {}
            for alike in lacking.values():
                ready.update(zip(alike, _answer(list(alike.values())), strict=True))
            if not ready:
                ready, ahead = dict.fromkeys(ahead), []


def _answer(wants: Sequence[Wanted]) -> list[Exception | None]:
    """After an unforeseen error each is tried alone, so that only the product at fault gets it."""
    first = wants[0]
    items = {each.key: each.item for wanted in wants for each in wanted.requests}
    costs = {w.workspace.stopwatch: sum(each.cost for each in w.requests) for w in wants}
    try:
        with first.workspace.stopwatch.sharing(costs):
            values = dict(zip(items, first.compute(list(items.values())), strict=True))
    except ModelError as error:
        return [error] * len(wants)
    except Exception as error:
        return [error] if len(wants) == 1 else [_answer([each])[0] for each in wants]
    return [_deliver(wanted, values) for wanted in wants]


def _deliver(wanted: Wanted, values: dict[str, bytes]) -> Exception | None:
    try:
        wanted.workspace.store(wanted.requests, [values[each.key] for each in wanted.requests])
    except Exception as error:
        return error
    return None
