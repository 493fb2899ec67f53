"""What callers hand to the database when reviews change, and what they get back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

MAX_ID_LENGTH = 255
"""In code points. Two ids and an aspect name must fit one Postgres index entry."""


@dataclass(frozen=True, kw_only=True, slots=True)
class ReviewChange:
    """One clean review, or its deletion. Times carry a zone; text holds no NUL or surrogate."""

    product_id: str
    review_id: str
    rating: float | None = None
    title: str = ""
    text: str = ""
    category: str | None = None
    product_name: str | None = None
    version: str | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    deleted: bool = False
    former_ids: tuple[str, ...] = ()
    """What the first release, which read fewer columns, may have stored this review as."""
    twin_ids: tuple[str, ...] = ()
    """Former ids that belong to another review of the same input."""


@dataclass(frozen=True, kw_only=True, slots=True)
class RecipeChoice:
    """How to summarise: `defaults` are for new products, `overrides` for every product touched."""

    defaults: Mapping[str, Any]
    overrides: Mapping[str, Any] = field(default_factory=dict)


@dataclass(kw_only=True, slots=True)
class StoreCounts:
    """What became of a batch of changes. Each change is counted once."""

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    """Already stored as it is, or the deletion of a review that is not stored."""
    deleted: int = 0
    stale: int = 0
    """Older than the stored version or deletion."""
    erased: int = 0
    """A review that was erased, and may never come back."""
    superseded: int = 0
    """Not changes: stored reviews that were removed as further copies of one in the batch."""
