"""What downstream apps read."""

import sqlalchemy as sa

from db.tables.columns import (
    KEY_POINT_KEY,
    REVIEW_KEY,
    SCORES,
    SUMMARY_KEY,
    Key,
    UtcTime,
    belongs_to,
    keys,
    metadata,
    numbered,
    polarity,
    review_span,
)

products = sa.Table(
    "products",
    metadata,
    *keys("product_id"),
    sa.Column("category", sa.Text),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("name", sa.Text),
)

reviews = sa.Table(
    "reviews",
    metadata,
    *keys(*REVIEW_KEY),
    sa.Column("rating", sa.Double),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("created_at", UtcTime),
    sa.Column("updated_at", UtcTime),
    sa.Column("version", sa.Text),
    sa.CheckConstraint("rating BETWEEN 1 AND 5", name="rating"),
    belongs_to("products", ("product_id",)),
)

opinions = sa.Table(
    "opinions",
    metadata,
    *keys("product_id"),
    *review_span(),
    *keys("aspect"),
    sa.Column("text", sa.Text, nullable=False),
    *polarity(),
)

summaries = sa.Table(
    "summaries",
    metadata,
    *keys("product_id", "aspect"),
    *numbered("rating"),
    sa.Column("text", sa.Text),
    sa.Column("review_count", sa.Integer, nullable=False),
    sa.Column("positive_count", sa.Integer, nullable=False),
    sa.Column("negative_count", sa.Integer, nullable=False),
    sa.Column("unread_count", sa.Integer, nullable=False, server_default="0"),
    sa.Column("mean_rating", sa.Double),
    *(sa.Column(name, sa.Integer if name == "predicted_stars" else sa.Double) for name in SCORES),
    sa.Column("profile", sa.Text, nullable=False),
    sa.Column("fingerprint", sa.Text, nullable=False),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("updated_at", UtcTime, nullable=False),
    sa.Column("pin", sa.Text),
    belongs_to("products", ("product_id",)),
)

key_points = sa.Table(
    "key_points",
    metadata,
    *keys("product_id", "aspect"),
    *numbered("rating", "position"),
    sa.Column("text", sa.Text),
    *polarity(),
    sa.Column("review_count", sa.Integer, nullable=False),
    sa.Column("quoted_review_id", Key),
    belongs_to("summaries", SUMMARY_KEY),
)

key_point_reviews = sa.Table(
    "key_point_reviews",
    metadata,
    *keys("product_id", "aspect"),
    *numbered("rating", "position"),
    *review_span(),
    belongs_to("key_points", KEY_POINT_KEY),
    sa.Index(None, *REVIEW_KEY),
)

citations = sa.Table(
    "citations",
    metadata,
    *keys("product_id", "aspect"),
    *numbered("rating", "position"),
    sa.Column("sentence", sa.Text, nullable=False),
    sa.Column("review_count", sa.Integer),
    *review_span(),
    belongs_to("summaries", SUMMARY_KEY),
    sa.Index(None, *REVIEW_KEY),
)

changes = sa.Table(
    "changes",
    metadata,
    sa.Column("cursor", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("product_id", Key, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("changed_at", UtcTime, nullable=False),
    sa.CheckConstraint("kind IN ('updated', 'deleted')", name="kind"),
)
