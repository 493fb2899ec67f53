"""Earlier texts, and the shop's edits."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    _create(
        "history",
        sa.Column("revision", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("last_revision", sa.BigInteger(), nullable=False),
        sa.Column("published_at", sa.DateTime(timezone=True), nullable=False),
        *_text(),
        key=("revision",),
    )
    _create(
        "text_starts",
        sa.Column("after_cursor", sa.BigInteger(), nullable=False),
        sa.Column("published_at", sa.DateTime(timezone=True), nullable=False),
    )
    _create(
        "pins",
        sa.Column("revision", sa.BigInteger()),
        sa.Column("pinned_at", sa.DateTime(timezone=True), nullable=False),
        *_text(),
    )
    _create("left_out", sa.Column("digest", Key, nullable=False), key=("digest",))
    _create("originals", *_text())

    op.execute(
        "INSERT INTO text_starts SELECT product_id, aspect, rating, revision - 1, updated_at"
        " FROM summaries WHERE text IS NOT NULL"
    )
    # The first release did not record which key points a text took its words from. Any may be one.
    op.execute(
        "INSERT INTO sources SELECT DISTINCT product_id, aspect, rating, -1, review_id"
        " FROM sources AS point WHERE NOT EXISTS (SELECT 1 FROM sources WHERE position = -1"
        " AND product_id = point.product_id AND aspect = point.aspect AND rating = point.rating)"
    )


def _create(name: str, *columns: sa.schema.SchemaItem, key: tuple[str, ...] = ()) -> None:
    op.create_table(
        name,
        sa.Column("product_id", Key, nullable=False),
        sa.Column("aspect", Key, nullable=False),
        sa.Column("rating", sa.Integer(), autoincrement=False, nullable=False),
        *columns,
        sa.PrimaryKeyConstraint("product_id", "aspect", "rating", *key, name=op.f(f"pk_{name}")),
        sa.ForeignKeyConstraint(
            ["product_id"],
            ["products.product_id"],
            name=op.f(f"fk_{name}_products"),
            ondelete="CASCADE",
        ),
    )


def _text() -> list[sa.schema.SchemaItem]:
    return [
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("pin", sa.Text()),
        *(
            sa.Column(name, sa.JSON(), nullable=False)
            for name in ("scores", "sentences", "sources")
        ),
    ]
