"""Alerts, their reviews, and acknowledgements."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Time = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "alerts",
        *_key("alerts", "product_id", "alert_id"),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("aspect", Key),
        sa.Column("is_new_topic", sa.Boolean(), nullable=False),
        sa.Column("quoted_review_id", Key),
        sa.Column("review_count", sa.Integer(), nullable=False),
        sa.Column("out_of", sa.Integer(), nullable=False),
        sa.Column("since", Time),
        sa.Column("earlier_count", sa.Integer()),
        sa.Column("earlier_out_of", sa.Integer()),
        sa.Column("p_value", sa.Double()),
        sa.Column("latest_at", Time),
        sa.Column("acknowledged_at", Time),
        sa.CheckConstraint("kind IN ('safety', 'rising')", name=op.f("ck_alerts_kind")),
        _link("alerts", "products", "product_id"),
    )
    op.create_index(op.f("ix_alerts_alert_id"), "alerts", ["alert_id"])
    op.create_table(
        "alert_reviews",
        *_key("alert_reviews", "product_id", "alert_id", "review_id"),
        sa.Column("start_char", sa.Integer(), nullable=False),
        sa.Column("end_char", sa.Integer(), nullable=False),
        _link("alert_reviews", "alerts", "product_id", "alert_id"),
        _link("alert_reviews", "reviews", "product_id", "review_id"),
    )
    op.create_index(
        op.f("ix_alert_reviews_product_id_review_id"), "alert_reviews", ["product_id", "review_id"]
    )
    op.create_table(
        "acknowledgements",
        *_key("acknowledgements", "product_id", "review_id", "alert_id"),
        sa.Column("acknowledged_at", Time, nullable=False),
        _link("acknowledgements", "reviews", "product_id", "review_id"),
    )


def _key(table: str, *names: str) -> list[sa.schema.SchemaItem]:
    columns = [sa.Column(name, Key, nullable=False) for name in names]
    return [*columns, sa.PrimaryKeyConstraint(*names, name=op.f(f"pk_{table}"))]


def _link(table: str, parent: str, *names: str) -> sa.ForeignKeyConstraint:
    referred = [f"{parent}.{name}" for name in names]
    return sa.ForeignKeyConstraint(
        names, referred, name=op.f(f"fk_{table}_{parent}"), ondelete="CASCADE"
    )
