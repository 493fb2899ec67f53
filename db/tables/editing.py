"""Earlier texts, and the shop's edits. They outlive their summary's row, but not the product."""

import sqlalchemy as sa

from db.tables.columns import UtcTime, belongs_to, keys, metadata, numbered


def _of_summary() -> list[sa.schema.SchemaItem]:
    return [
        *keys("product_id", "aspect"),
        *numbered("rating"),
        belongs_to("products", ("product_id",)),
    ]


def _text() -> list[sa.schema.SchemaItem]:
    """A `db.editing.texts.Text`."""
    return [
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("pin", sa.Text),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("scores", "sentences", "sources")),
    ]


history = sa.Table(
    "history",
    metadata,
    *_of_summary(),
    sa.Column("revision", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("last_revision", sa.BigInteger, nullable=False),
    sa.Column("published_at", UtcTime, nullable=False),
    *_text(),
)

# When each published text first appeared. Its revision is given out only as the transaction ends,
# so this holds the feed's last cursor before then.
text_starts = sa.Table(
    "text_starts",
    metadata,
    *_of_summary(),
    sa.Column("after_cursor", sa.BigInteger, nullable=False),
    sa.Column("published_at", UtcTime, nullable=False),
)

pins = sa.Table(
    "pins",
    metadata,
    *_of_summary(),
    sa.Column("revision", sa.BigInteger),
    sa.Column("pinned_at", UtcTime, nullable=False),
    *_text(),
)

# Digests of the sentences and of the opinions that they cite, so that no reviewer's words are here.
left_out = sa.Table("left_out", metadata, *_of_summary(), *keys("digest"))

# What the last job wrote, where an edit publishes something else. Undoing it needs no worker.
originals = sa.Table("originals", metadata, *_of_summary(), *_text())
