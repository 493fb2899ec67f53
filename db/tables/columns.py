"""The types, keys and columns that several tables share."""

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


def keys(*names: str) -> list[sa.schema.SchemaItem]:
    return [sa.Column(name, Key, primary_key=True) for name in names]


def numbered(*names: str) -> list[sa.schema.SchemaItem]:
    return [sa.Column(name, sa.Integer, primary_key=True, autoincrement=False) for name in names]


def belongs_to(table: str, key: tuple[str, ...]) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(key, [f"{table}.{name}" for name in key], ondelete="CASCADE")


def review_span() -> list[sa.schema.SchemaItem]:
    return [
        *keys("review_id"),
        *numbered("start_char", "end_char"),
        belongs_to("reviews", REVIEW_KEY),
    ]


def polarity() -> list[sa.schema.SchemaItem]:
    return [
        sa.Column("polarity", sa.Text, nullable=False),
        sa.CheckConstraint("polarity IN ('positive', 'negative', 'neutral')", name="polarity"),
    ]
