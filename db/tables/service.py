"""The service's own tables."""

import sqlalchemy as sa

from db.tables.columns import (
    REVIEW_KEY,
    SUMMARY_KEY,
    Key,
    Serial,
    UtcTime,
    belongs_to,
    keys,
    metadata,
    numbered,
)

# The reviews whose words went into a summary or its key points. No foreign key to them: a takedown
# must find these words even after an edit has cut the other links. `position` may be `OF_TEXT`.
sources = sa.Table(
    "sources",
    metadata,
    *keys("product_id", "aspect"),
    *numbered("rating", "position"),
    *keys("review_id"),
    belongs_to("summaries", SUMMARY_KEY),
    sa.Index(None, *REVIEW_KEY),
)

change_counter = sa.Table(
    "change_counter",
    metadata,
    *numbered("id"),
    sa.Column("value", sa.BigInteger, nullable=False),
    sa.CheckConstraint("id = 1", name="one_row"),
)

recipes = sa.Table(
    "recipes",
    metadata,
    *keys("recipe_id"),
    sa.Column("body", sa.JSON, nullable=False),
)

# Whoever changes a product's rows locks its work row first. The row outlives the product, so
# that there is always something to lock.
work = sa.Table(
    "work",
    metadata,
    *keys("product_id"),
    sa.Column("recipe_id", Key, sa.ForeignKey("recipes.recipe_id")),
    sa.Column("discovered", sa.JSON(none_as_null=True)),
    sa.Column("fingerprint", sa.Text),
    sa.Column("wanted_revision", sa.BigInteger, nullable=False, server_default="0"),
    sa.Column("done_revision", sa.BigInteger, nullable=False, server_default="0"),
    sa.Column("backlog", sa.Integer, nullable=False, server_default="0"),
    sa.Column("bulk", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("due_since", UtcTime),
    sa.Column("not_before", UtcTime),
    sa.Column("attempts", sa.Integer, nullable=False, server_default="0"),
    sa.Column("failed", sa.Boolean, nullable=False, server_default=sa.false()),
    # The id of the attempt that holds the lease. Ids never repeat, so it is the fencing token.
    sa.Column("lease_token", sa.BigInteger),
    sa.Column("lease_expires_at", UtcTime),
    sa.Column("progress", sa.Text),
    sa.CheckConstraint("(wanted_revision > done_revision) = (due_since IS NOT NULL)", name="due"),
    sa.CheckConstraint("(lease_token IS NULL) = (lease_expires_at IS NULL)", name="lease"),
    sa.Index(
        None,
        "bulk",
        "not_before",
        postgresql_where=sa.text("due_since IS NOT NULL"),
        sqlite_where=sa.text("due_since IS NOT NULL"),
    ),
)

attempts = sa.Table(
    "attempts",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("product_id", Key, nullable=False),
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("worker", sa.Text, nullable=False),
    sa.Column("started_at", UtcTime, nullable=False),
    sa.Column("finished_at", UtcTime),
    sa.Column("outcome", sa.Text),
    sa.Column("cause", sa.Text),
    sa.Column("traceback", sa.Text),
    sa.Column("stage_seconds", sa.JSON),
    sa.Index(None, "product_id", "id"),
    sqlite_autoincrement=True,
)

workers = sa.Table(
    "workers",
    metadata,
    *keys("name"),
    sa.Column("alive_until", UtcTime, nullable=False),
    sa.Column("problem", sa.Text),
    sa.Column("is_loading", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("device", sa.Text),
    sa.Column("precision", sa.Text),
)

cache = sa.Table(
    "cache",
    metadata,
    *keys("product_id", "key"),
    sa.Column("value", sa.LargeBinary, nullable=False),
    # Until then, a job that does not use the result leaves it: `diff` made it for a later one.
    sa.Column("kept_until", UtcTime),
    belongs_to("products", ("product_id",)),
)

cache_sources = sa.Table(
    "cache_sources",
    metadata,
    *keys("product_id", "key", "review_id"),
    belongs_to("cache", ("product_id", "key")),
    sa.Index(None, *REVIEW_KEY),
)

tombstones = sa.Table(
    "tombstones",
    metadata,
    *keys(*REVIEW_KEY),
    sa.Column("deleted_at", UtcTime),
    sa.Column("erased", sa.Boolean, nullable=False),
)

# The ids that the first release stored. `alias` is the id that the same row gives now, once one
# has been seen to differ. No foreign key: an erased review must still be recognised.
review_aliases = sa.Table(
    "review_aliases",
    metadata,
    *keys(*REVIEW_KEY),
    sa.Column("alias", Key),
    sa.Index(None, "product_id", "alias"),
)

# An empty aspect and review id hide the whole product's text.
hides = sa.Table(
    "hides",
    metadata,
    *keys("product_id", "aspect", "review_id"),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("hidden_at", UtcTime, nullable=False),
)

# The shop's changes to a product's aspects. One that becomes null is dropped.
aspect_edits = sa.Table(
    "aspect_edits",
    metadata,
    *keys("product_id", "aspect"),
    sa.Column("becomes", Key),
    belongs_to("products", ("product_id",)),
)
