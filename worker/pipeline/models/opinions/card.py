"""What a trained reader's folder says of itself. Reading it loads no model library."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict

SHIPPED = Path(__file__).parent / "shipped"

OTHER = "other"
"""Stands for every topic that had too few examples to be learnt."""

_FILE = "reader.json"


class Card(BaseModel):
    model_config = ConfigDict(frozen=True)

    base: str
    """The encoder that the folder's changes apply to: a hub name or a folder."""
    topics: tuple[str, ...]

    @classmethod
    def read(cls, folder: Path) -> "Card":
        return cls.model_validate_json((folder / _FILE).read_bytes())

    def write(self, folder: Path) -> None:
        (folder / _FILE).write_text(self.model_dump_json(indent=1) + "\n", "utf-8")
