"""What a trained writer's folder says of itself, and what the writer is given."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from worker.pipeline.values import Polarity

SHIPPED = Path(__file__).parent / "shipped"
FILE = "writer.json"
NO_POINT = "none"


class Card(BaseModel):
    base: str
    """The model that the folder's adapter applies to: a hub name or a folder."""


def prompt(polarity: Polarity, opinions: Sequence[str], *, is_plural: bool) -> str:
    """`is_plural` has the writer call the product "they", as one does jeans."""
    side = "praise" if polarity is Polarity.POSITIVE else "complaint"
    said = " | ".join(" ".join(each.split()) for each in opinions)
    return f"Shared {side} about {'them' if is_plural else 'it'}: {said}"
