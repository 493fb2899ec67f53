"""What the catalogue is sorted and counted by. `db.ranking` keeps it in step with `summaries`."""

import sqlalchemy as sa

from db.tables.columns import Key, keys, metadata
from db.tables.published import products

# A shelf is one list of the catalogue: the published products of a category (null for all) that
# have an aspect. Its id is a hash of the two, since a category can be too long for an index and
# Postgres keeps no statistics on text here. An aspect's parent is its category's `overall` shelf.
shelves = sa.Table(
    "shelves",
    metadata,
    sa.Column("shelf_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("parent_id", sa.BigInteger, index=True),
    sa.Column("category", sa.Text),
    sa.Column("aspect", Key, nullable=False),
    sa.Column("product_count", sa.Integer, nullable=False),
    sa.Column("review_count", sa.BigInteger, nullable=False),
)

# The lowest key comes first, like the id that breaks ties, so a cursor is one comparison. No
# foreign key: a deleted product's rows tell which shelves to take it from.
rankings = sa.Table(
    "rankings",
    metadata,
    *keys("product_id"),
    sa.Column("shelf_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("by_rating", sa.Double, nullable=False),
    sa.Column("by_reviews", sa.Double, nullable=False),
    sa.Column("by_complaints", sa.Double, nullable=False),
    sa.Index(None, "shelf_id", "product_id"),
    sa.Index(None, "shelf_id", "by_rating", "product_id"),
    sa.Index(None, "shelf_id", "by_reviews", "product_id"),
    sa.Index(None, "shelf_id", "by_complaints", "product_id"),
)

# A literal, or the planners could not tell that the index covers a query.
IS_UNPUBLISHED = products.c.revision == sa.literal_column("0")
sa.Index(
    "ix_products_unpublished",
    products.c.product_id,
    postgresql_where=IS_UNPUBLISHED,
    sqlite_where=IS_UNPUBLISHED,
)
