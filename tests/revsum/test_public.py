import inspect
from typing import get_args, get_type_hints

from pydantic import BaseModel

import revsum
from revsum import public

OURS = ("db.", "producer.", "revsum.", "worker.")


def hints_of(owner):
    if isinstance(owner, type) and issubclass(owner, BaseModel):
        return [field.annotation for field in owner.model_fields.values()]
    return list(get_type_hints(owner, localns=vars(public)).values())


def test_every_type_that_a_method_takes_or_returns_is_exported():
    methods = inspect.getmembers(revsum.Revsum, inspect.isfunction)
    pending = [
        hint
        for name, method in methods
        if name == "__init__" or not name.startswith("_")
        for hint in hints_of(method)
    ]
    reached = set()
    while pending:
        hint = pending.pop()
        pending += get_args(hint)
        if isinstance(hint, type) and hint.__module__.startswith(OURS) and hint not in reached:
            reached.add(hint)
            pending += hints_of(hint)

    assert {revsum.Progress, revsum.Citation, revsum.BlockQuote} <= reached
    assert [each for each in reached if getattr(revsum, each.__name__, None) is not each] == []
