"""Alerts, and the reviews behind them."""

import sqlalchemy as sa

from db.tables.columns import REVIEW_KEY, Key, UtcTime, belongs_to, keys, metadata

ALERT_KEY = ("product_id", "alert_id")

alerts = sa.Table(
    "alerts",
    metadata,
    *keys(*ALERT_KEY),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("topic", sa.Text, nullable=False),
    sa.Column("aspect", Key),
    # The topic of such an alert is the words of the quoted review, and goes with it.
    sa.Column("is_new_topic", sa.Boolean, nullable=False),
    sa.Column("quoted_review_id", Key),
    sa.Column("review_count", sa.Integer, nullable=False),
    sa.Column("out_of", sa.Integer, nullable=False),
    sa.Column("since", UtcTime),
    sa.Column("earlier_count", sa.Integer),
    sa.Column("earlier_out_of", sa.Integer),
    sa.Column("p_value", sa.Double),
    sa.Column("latest_at", UtcTime),
    sa.Column("acknowledged_at", UtcTime),
    sa.CheckConstraint("kind IN ('safety', 'rising')", name="kind"),
    belongs_to("products", ("product_id",)),
    sa.Index(None, "alert_id"),
)

alert_reviews = sa.Table(
    "alert_reviews",
    metadata,
    *keys(*ALERT_KEY, "review_id"),
    sa.Column("start_char", sa.Integer, nullable=False),
    sa.Column("end_char", sa.Integer, nullable=False),
    belongs_to("alerts", ALERT_KEY),
    belongs_to("reviews", REVIEW_KEY),
    sa.Index(None, *REVIEW_KEY),
)

# The reviews that an alert had when someone acknowledged it. No foreign key to the alert, which may
# lapse and return. New topics have no lasting id, so theirs is empty.
acknowledgements = sa.Table(
    "acknowledgements",
    metadata,
    *keys(*REVIEW_KEY, "alert_id"),
    sa.Column("acknowledged_at", UtcTime, nullable=False),
    belongs_to("reviews", REVIEW_KEY),
)
