"""What a file leaves open, and the flags that settle it."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from producer.columns.content import Content
from producer.errors import UnsettledError, quoted

_CANDIDATES_SHOWN = 6
_VALUES_SHOWN = 3


@dataclass(frozen=True, kw_only=True)
class Doubt:
    question: str
    flags: tuple[str, ...]
    """The likeliest answer."""
    field: str | None = None
    candidates: Sequence[Content] = ()

    def lines(self) -> Iterator[str]:
        yield self.question
        for column in self.candidates[:_CANDIDATES_SHOWN]:
            yield f"  {column.name[:60]}: {examples(column)}"


def examples(column: Content) -> str:
    return ", ".join(map(quoted, column.distinct[:_VALUES_SHOWN])) or "(empty)"


def column_flag(field: str, name: str) -> tuple[str, str]:
    return "--column", f"{field}={name}"


def unsettled(doubts: Sequence[Doubt]) -> UnsettledError:
    flags = tuple(flag for doubt in doubts for flag in doubt.flags)
    lines = [line for doubt in doubts for line in doubt.lines()]
    return UnsettledError("\n".join([*lines, f"The likeliest reading: {shlex.join(flags)}"]), flags)
