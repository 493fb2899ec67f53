"""The names that a product's aspects go by, after the shop's renames and merges."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import sqlalchemy as sa

from db.tables import aspect_edits


@dataclass(frozen=True, slots=True)
class AspectNames:
    becomes: Mapping[str, str | None]
    """By the name that a job finds. None drops it. No name is on both sides."""

    @classmethod
    def read(cls, connection: sa.Connection, product_id: str) -> Self:
        query = sa.select(aspect_edits.c.aspect, aspect_edits.c.becomes)
        return cls(dict(connection.execute(query.filter_by(product_id=product_id)).all()))

    def latest(self, name: str) -> str:
        return self.becomes.get(name) or name

    def within(self, name: str) -> list[str]:
        """The name, and then those that have become it."""
        return [name, *sorted(each for each, new in self.becomes.items() if new == name)]

    def family(self, name: str) -> list[str]:
        """Every name that the aspect's text may be under, before the next job or after it."""
        return self.within(self.latest(name))
