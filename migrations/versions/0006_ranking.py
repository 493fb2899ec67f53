"""What the catalogue is sorted and counted by, filled from the summaries that are there."""

import hashlib

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

_KEYS = ("by_rating", "by_reviews", "by_complaints")
_SHELVED = """
    SELECT s.*, NULL AS category FROM summaries s WHERE s.rating = 0
    UNION ALL
    SELECT s.*, p.category FROM summaries s JOIN products p ON p.product_id = s.product_id
    WHERE s.rating = 0 AND p.category <> ''
"""
_RANK = """
    INSERT INTO rankings (product_id, shelf_id, by_rating, by_reviews, by_complaints)
    SELECT s.product_id, shelves.shelf_id,
        -coalesce(
            (s.mean_rating * counts.rated + 30) / (counts.rated + 10)
            + CASE WHEN counts.rated >= 3 THEN 5 ELSE 0 END, 0),
        -s.review_count,
        -(CAST(s.negative_count AS double precision) / (overall.review_count + 20)
            + CASE WHEN s.negative_count >= 3 THEN 1 ELSE 0 END)
    FROM (
        SELECT product_id, aspect, sum(CASE WHEN rating > 0 THEN review_count ELSE 0 END) AS rated
        FROM summaries GROUP BY product_id, aspect
    ) counts
    JOIN summaries s
        ON s.product_id = counts.product_id AND s.aspect = counts.aspect AND s.rating = 0
    JOIN summaries overall
        ON overall.product_id = s.product_id AND overall.aspect = 'overall' AND overall.rating = 0
    JOIN products p ON p.product_id = s.product_id
    JOIN shelves ON shelves.aspect = s.aspect AND shelves.category {category}
"""


def upgrade() -> None:
    shelves = op.create_table(
        "shelves",
        sa.Column("shelf_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("parent_id", sa.BigInteger()),
        sa.Column("category", sa.Text()),
        sa.Column("aspect", Key, nullable=False),
        sa.Column("product_count", sa.Integer(), nullable=False),
        sa.Column("review_count", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("shelf_id", name=op.f("pk_shelves")),
    )
    op.create_table(
        "rankings",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("shelf_id", sa.BigInteger(), autoincrement=False, nullable=False),
        *(sa.Column(name, sa.Double(), nullable=False) for name in _KEYS),
        sa.PrimaryKeyConstraint("product_id", "shelf_id", name=op.f("pk_rankings")),
    )
    _fill(shelves)

    op.create_index(op.f("ix_shelves_parent_id"), "shelves", ["parent_id"])
    for key in ([], *([name] for name in _KEYS)):
        columns = ["shelf_id", *key, "product_id"]
        op.create_index(op.f(f"ix_rankings_{'_'.join(columns)}"), "rankings", columns)
    unpublished = sa.text("revision = 0")
    op.create_index(
        "ix_products_unpublished",
        "products",
        ["product_id"],
        postgresql_where=unpublished,
        sqlite_where=unpublished,
    )


def _fill(shelves: sa.Table) -> None:
    counting = f"SELECT category, aspect, count(*), sum(review_count) FROM ({_SHELVED}) s"
    counted = op.get_bind().execute(sa.text(f"{counting} GROUP BY category, aspect"))
    rows = [
        {
            "shelf_id": _shelf_id(category, aspect),
            "parent_id": None if aspect == "overall" else _shelf_id(category, "overall"),
            "category": category,
            "aspect": aspect,
            "product_count": product_count,
            "review_count": review_count,
        }
        for category, aspect, product_count, review_count in counted
    ]
    if not rows:
        return
    op.bulk_insert(shelves, rows)
    if op.get_bind().dialect.name == "sqlite":
        # It has no hash joins, and would read every shelf for each summary.
        op.execute("CREATE INDEX while_filling ON shelves (aspect, category)")
    for category in ("IS NULL", "= p.category"):
        op.execute(_RANK.format(category=category))
    op.execute("DROP INDEX IF EXISTS while_filling")


def _shelf_id(category: str | None, aspect: str) -> int:
    name = f"{category or ''}\0{aspect}".encode()
    return int.from_bytes(hashlib.sha256(name).digest()[:8], signed=True)
