"""How each product is summarised. Products that are treated alike share one stored recipe."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

import sqlalchemy as sa

from db.statements import upsert
from db.tables import recipes, work
from db.values import RecipeChoice
from db.work import WorkRow

RecipeBody = Mapping[str, Any]
Discovered = Mapping[str, Any]
"""The aspects found in a product's reviews: one job's result and the next one's input."""


def load_recipe(connection: sa.Connection, recipe_id: str) -> RecipeBody:
    query = sa.select(recipes.c.body).where(recipes.c.recipe_id == recipe_id)
    body: RecipeBody = connection.execute(query).scalar_one()
    return body


def choose_recipes(
    connection: sa.Connection, locked: Iterable[WorkRow], choice: RecipeChoice
) -> list[str]:
    """Store each product's recipe, and return the products for which it changed."""
    current = {row.product_id: row.recipe_id for row in locked}
    chosen, bodies = {}, {}
    for old in set(current.values()):
        body = {**(load_recipe(connection, old) if old else choice.defaults), **choice.overrides}
        new = hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()[:32]
        if new != old:
            chosen[old], bodies[new] = new, body
    upsert(connection, recipes, [{"recipe_id": key, "body": bodies[key]} for key in sorted(bodies)])
    changed = [product_id for product_id, old in current.items() if old in chosen]
    rows = [{"product_id": each, "recipe_id": chosen[current[each]]} for each in changed]
    upsert(connection, work, rows, replace=["recipe_id"])
    return changed
