"""Unread reviews, the count behind a sentence, and the several sources of a key point."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column(
        "summaries", sa.Column("unread_count", sa.Integer(), nullable=False, server_default="0")
    )
    op.add_column("citations", sa.Column("review_count", sa.Integer()))
    op.drop_column("work", "rediscover_revision")

    summary = ["product_id", "aspect", "rating"]
    op.create_table(
        "sources",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("aspect", Key, nullable=False),
        sa.Column("rating", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("review_id", Key, nullable=False),
        sa.PrimaryKeyConstraint(*summary, "position", "review_id", name=op.f("pk_sources")),
        sa.ForeignKeyConstraint(
            summary,
            [f"summaries.{name}" for name in summary],
            name=op.f("fk_sources_summaries"),
            ondelete="CASCADE",
        ),
    )
    op.create_index(op.f("ix_sources_product_id_review_id"), "sources", ["product_id", "review_id"])
    op.execute(
        "INSERT INTO sources SELECT product_id, aspect, rating, position, quoted_review_id"
        " FROM key_points WHERE quoted_review_id IS NOT NULL"
    )
