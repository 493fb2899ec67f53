"""A product's alerts."""

from collections.abc import Sequence
from dataclasses import dataclass

from worker.pipeline.cache import Workspace
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import Opinion, Review


@dataclass(frozen=True, kw_only=True, slots=True)
class Alert:
    kind: str


def find_alerts(
    reviews: Sequence[Review], opinions: Sequence[Opinion], safety: Safety, workspace: Workspace
) -> list[Alert]:
    return []
