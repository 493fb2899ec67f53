"""What the search for alerts passes on."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import IntEnum
from typing import Literal

from worker.pipeline.values import Opinion


@dataclass(frozen=True, kw_only=True, slots=True)
class Window:
    first_day: int
    """As `date.toordinal` counts."""
    recent: int
    earlier: int

    @property
    def since(self) -> datetime:
        return datetime.fromordinal(self.first_day).replace(tzinfo=UTC)


@dataclass(frozen=True, kw_only=True, slots=True)
class Rise:
    window: Window
    earlier_count: int
    log_chance: float
    """Of so many recent reviews or more, were the dates dealt out at random."""


class Basis(IntEnum):
    ASPECT = 0
    TOPIC = 1
    MEANING = 2


@dataclass(frozen=True, kw_only=True, slots=True)
class Rising:
    basis: Basis
    name: str
    """By meaning, the place of the complaint at its centre."""
    rise: Rise
    p_value: float
    opinions: Sequence[Opinion]
    """The recent ones."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Alert:
    topic: str | None
    """None if it has no name, and nobody's words may stand for it."""
    opinions: tuple[Opinion, ...]
    """One for each review."""
    quoted: Opinion | None
    out_of: int
    rising: Rising | None = None

    @property
    def kind(self) -> Literal["safety", "rising"]:
        return "rising" if self.rising else "safety"
