"""Samples that do not depend on arrival order, and barely move when one review comes or goes."""

import zlib
from collections.abc import Sequence

from worker.pipeline.values import Review


def sample_order(text: str) -> tuple[int, str]:
    """A sort key. Any first few in this order are such a sample."""
    return zlib.crc32(text.encode()), text


def sample_texts(reviews: Sequence[Review], limit: int | None) -> list[str]:
    """Distinct texts."""
    return sorted({review.text for review in reviews if review.text}, key=sample_order)[:limit]
