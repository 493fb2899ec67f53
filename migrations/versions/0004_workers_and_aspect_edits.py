"""What workers run on, and the shop's changes to aspects."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column(
        "workers", sa.Column("is_loading", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("workers", sa.Column("device", sa.Text()))
    op.add_column("workers", sa.Column("precision", sa.Text()))
    op.add_column("summaries", sa.Column("pin", sa.Text()))
    op.add_column("cache", sa.Column("kept_until", sa.DateTime(timezone=True)))
    op.create_table(
        "aspect_edits",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("aspect", Key, nullable=False),
        sa.Column("becomes", Key),
        sa.PrimaryKeyConstraint("product_id", "aspect", name=op.f("pk_aspect_edits")),
        sa.ForeignKeyConstraint(
            ["product_id"],
            ["products.product_id"],
            name=op.f("fk_aspect_edits_products"),
            ondelete="CASCADE",
        ),
    )
