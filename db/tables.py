"""The schema. Every change here needs a revision in `migrations/versions`."""

from datetime import UTC, datetime

import sqlalchemy as sa

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(referred_table_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
    }
)


class UtcTime(sa.TypeDecorator[datetime]):
    """A time that comes back in UTC from both databases; SQLite stores no zone."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


# Keys sort by code point on both databases and in Python, so everyone locks in one order.
Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

SUMMARY_KEY = ("product_id", "aspect", "rating")
REVIEW_KEY = ("product_id", "review_id")
KEY_POINT_KEY = (*SUMMARY_KEY, "position")
OF_TEXT = -1
SCORES = (
    "predicted_stars",
    "sentiment_score",
    "rouge1_precision",
    "rouge1_recall",
    "rouge2_precision",
    "rouge2_recall",
    "support_score",
)


def _keys(*names: str) -> list[sa.schema.SchemaItem]:
    return [sa.Column(name, Key, primary_key=True) for name in names]


def _numbered(*names: str) -> list[sa.schema.SchemaItem]:
    return [sa.Column(name, sa.Integer, primary_key=True, autoincrement=False) for name in names]


def _belongs_to(table: str, key: tuple[str, ...]) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(key, [f"{table}.{name}" for name in key], ondelete="CASCADE")


def _review_span() -> list[sa.schema.SchemaItem]:
    return [
        *_keys("review_id"),
        *_numbered("start_char", "end_char"),
        _belongs_to("reviews", REVIEW_KEY),
    ]


def _polarity() -> list[sa.schema.SchemaItem]:
    return [
        sa.Column("polarity", sa.Text, nullable=False),
        sa.CheckConstraint("polarity IN ('positive', 'negative', 'neutral')", name="polarity"),
    ]


# What downstream apps read.

products = sa.Table(
    "products",
    metadata,
    *_keys("product_id"),
    sa.Column("category", sa.Text),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("name", sa.Text),
)

reviews = sa.Table(
    "reviews",
    metadata,
    *_keys(*REVIEW_KEY),
    sa.Column("rating", sa.Double),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("created_at", UtcTime),
    sa.Column("updated_at", UtcTime),
    sa.Column("version", sa.Text),
    sa.CheckConstraint("rating BETWEEN 1 AND 5", name="rating"),
    _belongs_to("products", ("product_id",)),
)

opinions = sa.Table(
    "opinions",
    metadata,
    *_keys("product_id"),
    *_review_span(),
    *_keys("aspect"),
    sa.Column("text", sa.Text, nullable=False),
    *_polarity(),
)

summaries = sa.Table(
    "summaries",
    metadata,
    *_keys("product_id", "aspect"),
    *_numbered("rating"),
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
    _belongs_to("products", ("product_id",)),
)

key_points = sa.Table(
    "key_points",
    metadata,
    *_keys("product_id", "aspect"),
    *_numbered("rating", "position"),
    sa.Column("text", sa.Text),
    *_polarity(),
    sa.Column("review_count", sa.Integer, nullable=False),
    sa.Column("quoted_review_id", Key),
    _belongs_to("summaries", SUMMARY_KEY),
)

key_point_reviews = sa.Table(
    "key_point_reviews",
    metadata,
    *_keys("product_id", "aspect"),
    *_numbered("rating", "position"),
    *_review_span(),
    _belongs_to("key_points", KEY_POINT_KEY),
    sa.Index(None, *REVIEW_KEY),
)

citations = sa.Table(
    "citations",
    metadata,
    *_keys("product_id", "aspect"),
    *_numbered("rating", "position"),
    sa.Column("sentence", sa.Text, nullable=False),
    sa.Column("review_count", sa.Integer),
    *_review_span(),
    _belongs_to("summaries", SUMMARY_KEY),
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

# The service's own.

# The reviews whose words went into a summary or its key points. No foreign key to them: a takedown
# must find these words even after an edit has cut the other links. `position` may be `OF_TEXT`.
sources = sa.Table(
    "sources",
    metadata,
    *_keys("product_id", "aspect"),
    *_numbered("rating", "position"),
    *_keys("review_id"),
    _belongs_to("summaries", SUMMARY_KEY),
    sa.Index(None, *REVIEW_KEY),
)

change_counter = sa.Table(
    "change_counter",
    metadata,
    *_numbered("id"),
    sa.Column("value", sa.BigInteger, nullable=False),
    sa.CheckConstraint("id = 1", name="one_row"),
)

recipes = sa.Table(
    "recipes",
    metadata,
    *_keys("recipe_id"),
    sa.Column("body", sa.JSON, nullable=False),
)

# Whoever changes a product's rows locks its work row first. The row outlives the product, so
# that there is always something to lock.
work = sa.Table(
    "work",
    metadata,
    *_keys("product_id"),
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
    *_keys("name"),
    sa.Column("alive_until", UtcTime, nullable=False),
    sa.Column("problem", sa.Text),
)

cache = sa.Table(
    "cache",
    metadata,
    *_keys("product_id", "key"),
    sa.Column("value", sa.LargeBinary, nullable=False),
    _belongs_to("products", ("product_id",)),
)

cache_sources = sa.Table(
    "cache_sources",
    metadata,
    *_keys("product_id", "key", "review_id"),
    _belongs_to("cache", ("product_id", "key")),
    sa.Index(None, *REVIEW_KEY),
)

tombstones = sa.Table(
    "tombstones",
    metadata,
    *_keys(*REVIEW_KEY),
    sa.Column("deleted_at", UtcTime),
    sa.Column("erased", sa.Boolean, nullable=False),
)

# The ids that the first release stored. `alias` is the id that the same row gives now, once one
# has been seen to differ. No foreign key: an erased review must still be recognised.
review_aliases = sa.Table(
    "review_aliases",
    metadata,
    *_keys(*REVIEW_KEY),
    sa.Column("alias", Key),
    sa.Index(None, "product_id", "alias"),
)

# An empty aspect and review id hide the whole product's text.
hides = sa.Table(
    "hides",
    metadata,
    *_keys("product_id", "aspect", "review_id"),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("hidden_at", UtcTime, nullable=False),
)
