"""How each product is summarised. Products that are treated alike share one stored recipe."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

import sqlalchemy as sa

from db.statements import upsert
from db.tables import recipes
from db.values import RecipeChoice

RecipeBody = Mapping[str, Any]


def load_recipe(connection: sa.Connection, recipe_id: str) -> RecipeBody:
    query = sa.select(recipes.c.body).where(recipes.c.recipe_id == recipe_id)
    body: RecipeBody = connection.execute(query).scalar_one()
    return body


def apply_choice(
    connection: sa.Connection, current_ids: Iterable[str | None], choice: RecipeChoice
) -> dict[str | None, str]:
    """Map each current recipe (None for a new product) to the one that it becomes."""
    chosen, bodies = {}, {}
    for current in set(current_ids):
        base = load_recipe(connection, current) if current else choice.defaults
        body = {**base, **choice.overrides}
        recipe_id = hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()[:32]
        chosen[current], bodies[recipe_id] = recipe_id, body
    upsert(connection, recipes, [{"recipe_id": key, "body": bodies[key]} for key in sorted(bodies)])
    return chosen
