"""The reviews that models learn from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from db.connection import Database
from db.snapshot import Content
from db.tables import hides, reviews

Corpus = Mapping[str, Sequence[Content]]
"""Each product's reviews."""


def stored_corpus(database: Database) -> Corpus:
    """Every review with text, in a fixed order. A model could repeat a hidden one's words."""
    hidden = sa.exists().where(
        hides.c.product_id == reviews.c.product_id, hides.c.review_id == reviews.c.review_id
    )
    query = sa.select(reviews.c.product_id, reviews.c.text, reviews.c.rating)
    query = query.where(reviews.c.text != "", ~hidden).order_by(*reviews.primary_key)
    corpus = defaultdict(list)
    with database.read() as connection:
        for product_id, text, rating in connection.execute(query):
            corpus[product_id].append(Content(text, rating))
    return dict(corpus)
