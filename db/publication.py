"""What a job hands to the database."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from db.recipes import Discovered
from db.statements import Row


@dataclass(frozen=True, kw_only=True, slots=True)
class Receipt:
    """What a job wrote to the largest tables, which spares the next job from reading them."""

    revision: int
    rows: Mapping[str, Sequence[Row]]


@dataclass(frozen=True, kw_only=True, slots=True)
class Publication:
    """All of one product's rows, by table."""

    fingerprint: str
    opinions: Sequence[Row]
    summaries: Sequence[Row]
    key_points: Sequence[Row]
    key_point_reviews: Sequence[Row]
    citations: Sequence[Row]
    sources: Sequence[Row] = ()
    alerts: Sequence[Row] = ()
    cache_keys: Collection[str]
    """The cached results that went into them. The product's others are dropped."""
    discovered: Discovered | None = None
