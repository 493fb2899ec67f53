"""Products' names, the version that a review is about, and reviews' other ids."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("products", sa.Column("name", sa.Text()))
    op.add_column("reviews", sa.Column("version", sa.Text()))
    op.create_table(
        "review_aliases",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("review_id", Key, nullable=False),
        sa.Column("alias", Key),
        sa.PrimaryKeyConstraint("product_id", "review_id", name=op.f("pk_review_aliases")),
    )
    op.execute(
        "INSERT INTO review_aliases (product_id, review_id) "
        "SELECT product_id, review_id FROM reviews "
        "UNION SELECT product_id, review_id FROM tombstones"
    )
    op.create_index(
        op.f("ix_review_aliases_product_id_alias"), "review_aliases", ["product_id", "alias"]
    )
