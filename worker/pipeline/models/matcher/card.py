"""What a trained matcher's folder says of itself."""

from pathlib import Path

from pydantic import BaseModel

SHIPPED = Path(__file__).parent / "shipped"
FILE = "matcher.json"


class Card(BaseModel):
    base: str
    """The encoder that the folder's adapter applies to: a hub name or a folder."""
