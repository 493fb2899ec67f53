"""A product's input as it stood at one moment."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from db.connection import Database
from db.recipes import Discovered, RecipeBody, load_recipe
from db.statements import chunks, now
from db.tables import aspect_edits, cache, hides, products, reviews, work
from db.work import WorkRow


class Content(NamedTuple):
    """The parts of a review that summaries depend on."""

    text: str
    rating: float | None
    created_at: datetime | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Snapshot:
    product_id: str
    revision: int
    backlog: int
    taken_at: datetime
    recipe_id: str
    recipe: RecipeBody
    category: str | None
    discovered: Discovered | None
    aspect_edits: Mapping[str, str | None]
    reviews: Mapping[str, Content]
    hidden_review_ids: frozenset[str]
    cache_keys: frozenset[str]

    @classmethod
    def take(cls, connection: sa.Connection, row: WorkRow) -> "Snapshot":
        category = sa.select(products.c.category).filter_by(product_id=row.product_id)
        edits = sa.select(aspect_edits.c.aspect, aspect_edits.c.becomes).filter_by(
            product_id=row.product_id
        )
        keys = sa.select(cache.c.key).filter_by(product_id=row.product_id)
        return cls(
            product_id=row.product_id,
            revision=row.wanted_revision,
            backlog=row.backlog,
            taken_at=now(connection),
            recipe_id=row.recipe_id,
            recipe=load_recipe(connection, row.recipe_id),
            category=connection.scalar(category),
            discovered=row.discovered,
            aspect_edits=dict(connection.execute(edits).all()),
            reviews=_contents(connection, reviews.c.product_id == row.product_id),
            hidden_review_ids=_hidden(connection, row.product_id),
            cache_keys=frozenset(connection.scalars(keys).all()),
        )

    def changed_since(
        self, connection: sa.Connection, locked: WorkRow, review_ids: Collection[str]
    ) -> set[str]:
        """Those of the reviews that have been edited or deleted since."""
        if locked.wanted_revision == self.revision:
            return set()
        changed = set()
        for chunk in chunks(review_ids):
            these = (reviews.c.product_id == self.product_id) & reviews.c.review_id.in_(chunk)
            stored = _contents(connection, these)
            changed |= {each for each in chunk if stored.get(each) != self.reviews[each]}
        return changed

    def hidden_since(self, connection: sa.Connection) -> frozenset[str]:
        return _hidden(connection, self.product_id) - self.hidden_review_ids - {""}


def snapshot_of(database: Database, product_id: str) -> Snapshot:
    with database.read() as connection:
        row = connection.execute(sa.select(work).filter_by(product_id=product_id)).one()
        return Snapshot.take(connection, row)


def _hidden(connection: sa.Connection, product_id: str) -> frozenset[str]:
    hidden = sa.select(hides.c.review_id).filter_by(product_id=product_id)
    return frozenset(connection.scalars(hidden))


def _contents(connection: sa.Connection, which: sa.ColumnElement[bool]) -> dict[str, Content]:
    query = sa.select(reviews.c.review_id, *(reviews.c[name] for name in Content._fields))
    return {key: Content(*its) for key, *its in connection.execute(query.where(which)).all()}
