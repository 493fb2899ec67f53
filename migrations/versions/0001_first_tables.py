"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Time = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "attempts",
        sa.Column("id", Serial, nullable=False),
        sa.Column("product_id", Key, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("worker", sa.Text(), nullable=False),
        sa.Column("started_at", Time, nullable=False),
        sa.Column("finished_at", Time),
        sa.Column("outcome", sa.Text()),
        sa.Column("cause", sa.Text()),
        sa.Column("traceback", sa.Text()),
        sa.Column("stage_seconds", sa.JSON()),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_attempts")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_attempts_product_id_id"), "attempts", ["product_id", "id"])
    op.create_table(
        "change_counter",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("value", sa.BigInteger(), nullable=False),
        sa.CheckConstraint("id = 1", name=op.f("ck_change_counter_one_row")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_change_counter")),
    )
    op.create_table(
        "changes",
        sa.Column("cursor", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("product_id", Key, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("changed_at", Time, nullable=False),
        sa.CheckConstraint("kind IN ('updated', 'deleted')", name=op.f("ck_changes_kind")),
        sa.PrimaryKeyConstraint("cursor", name=op.f("pk_changes")),
    )
    op.create_table(
        "hides",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("aspect", Key, nullable=False),
        sa.Column("review_id", Key, nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("hidden_at", Time, nullable=False),
        sa.PrimaryKeyConstraint("product_id", "aspect", "review_id", name=op.f("pk_hides")),
    )
    op.create_table(
        "products",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("category", sa.Text()),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("product_id", name=op.f("pk_products")),
    )
    op.create_table(
        "recipes",
        sa.Column("recipe_id", Key, nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("recipe_id", name=op.f("pk_recipes")),
    )
    op.create_table(
        "tombstones",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("review_id", Key, nullable=False),
        sa.Column("deleted_at", Time),
        sa.Column("erased", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("product_id", "review_id", name=op.f("pk_tombstones")),
    )
    op.create_table(
        "workers",
        sa.Column("name", Key, nullable=False),
        sa.Column("alive_until", Time, nullable=False),
        sa.Column("problem", sa.Text()),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_workers")),
    )
    op.create_table(
        "cache",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("key", Key, nullable=False),
        sa.Column("value", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["product_id"],
            ["products.product_id"],
            name=op.f("fk_cache_products"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("product_id", "key", name=op.f("pk_cache")),
    )
    op.create_table(
        "reviews",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("review_id", Key, nullable=False),
        sa.Column("rating", sa.Double()),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("created_at", Time),
        sa.Column("updated_at", Time),
        sa.CheckConstraint("rating BETWEEN 1 AND 5", name=op.f("ck_reviews_rating")),
        sa.ForeignKeyConstraint(
            ["product_id"],
            ["products.product_id"],
            name=op.f("fk_reviews_products"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("product_id", "review_id", name=op.f("pk_reviews")),
    )
    op.create_table(
        "summaries",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("aspect", Key, nullable=False),
        sa.Column("rating", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("text", sa.Text()),
        sa.Column("review_count", sa.Integer(), nullable=False),
        sa.Column("positive_count", sa.Integer(), nullable=False),
        sa.Column("negative_count", sa.Integer(), nullable=False),
        sa.Column("mean_rating", sa.Double()),
        sa.Column("predicted_stars", sa.Integer()),
        sa.Column("sentiment_score", sa.Double()),
        sa.Column("rouge1_precision", sa.Double()),
        sa.Column("rouge1_recall", sa.Double()),
        sa.Column("rouge2_precision", sa.Double()),
        sa.Column("rouge2_recall", sa.Double()),
        sa.Column("support_score", sa.Double()),
        sa.Column("profile", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("updated_at", Time, nullable=False),
        sa.ForeignKeyConstraint(
            ["product_id"],
            ["products.product_id"],
            name=op.f("fk_summaries_products"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("product_id", "aspect", "rating", name=op.f("pk_summaries")),
    )
    op.create_table(
        "work",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("recipe_id", Key),
        sa.Column("discovered", sa.JSON(none_as_null=True)),
        sa.Column("rediscover_revision", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("fingerprint", sa.Text()),
        sa.Column("wanted_revision", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("done_revision", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("backlog", sa.Integer(), server_default="0", nullable=False),
        sa.Column("bulk", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("due_since", Time),
        sa.Column("not_before", Time),
        sa.Column("attempts", sa.Integer(), server_default="0", nullable=False),
        sa.Column("failed", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("lease_token", sa.BigInteger()),
        sa.Column("lease_expires_at", Time),
        sa.Column("progress", sa.Text()),
        sa.CheckConstraint(
            "(lease_token IS NULL) = (lease_expires_at IS NULL)", name=op.f("ck_work_lease")
        ),
        sa.CheckConstraint(
            "(wanted_revision > done_revision) = (due_since IS NOT NULL)", name=op.f("ck_work_due")
        ),
        sa.ForeignKeyConstraint(["recipe_id"], ["recipes.recipe_id"], name=op.f("fk_work_recipes")),
        sa.PrimaryKeyConstraint("product_id", name=op.f("pk_work")),
    )
    op.create_index(
        op.f("ix_work_bulk_not_before"),
        "work",
        ["bulk", "not_before"],
        postgresql_where=sa.text("due_since IS NOT NULL"),
        sqlite_where=sa.text("due_since IS NOT NULL"),
    )
    op.create_table(
        "cache_sources",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("key", Key, nullable=False),
        sa.Column("review_id", Key, nullable=False),
        sa.ForeignKeyConstraint(
            ["product_id", "key"],
            ["cache.product_id", "cache.key"],
            name=op.f("fk_cache_sources_cache"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("product_id", "key", "review_id", name=op.f("pk_cache_sources")),
    )
    op.create_index(
        op.f("ix_cache_sources_product_id_review_id"), "cache_sources", ["product_id", "review_id"]
    )
    op.create_table(
        "citations",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("aspect", Key, nullable=False),
        sa.Column("rating", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("sentence", sa.Text(), nullable=False),
        sa.Column("review_id", Key, nullable=False),
        sa.Column("start_char", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("end_char", sa.Integer(), autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(
            ["product_id", "aspect", "rating"],
            ["summaries.product_id", "summaries.aspect", "summaries.rating"],
            name=op.f("fk_citations_summaries"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["product_id", "review_id"],
            ["reviews.product_id", "reviews.review_id"],
            name=op.f("fk_citations_reviews"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "product_id",
            "aspect",
            "rating",
            "position",
            "review_id",
            "start_char",
            "end_char",
            name=op.f("pk_citations"),
        ),
    )
    op.create_index(
        op.f("ix_citations_product_id_review_id"), "citations", ["product_id", "review_id"]
    )
    op.create_table(
        "key_points",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("aspect", Key, nullable=False),
        sa.Column("rating", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("text", sa.Text()),
        sa.Column("polarity", sa.Text(), nullable=False),
        sa.Column("review_count", sa.Integer(), nullable=False),
        sa.Column("quoted_review_id", Key),
        sa.CheckConstraint(
            "polarity IN ('positive', 'negative', 'neutral')", name=op.f("ck_key_points_polarity")
        ),
        sa.ForeignKeyConstraint(
            ["product_id", "aspect", "rating"],
            ["summaries.product_id", "summaries.aspect", "summaries.rating"],
            name=op.f("fk_key_points_summaries"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "product_id", "aspect", "rating", "position", name=op.f("pk_key_points")
        ),
    )
    op.create_table(
        "opinions",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("review_id", Key, nullable=False),
        sa.Column("start_char", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("end_char", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("aspect", Key, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("polarity", sa.Text(), nullable=False),
        sa.CheckConstraint(
            "polarity IN ('positive', 'negative', 'neutral')", name=op.f("ck_opinions_polarity")
        ),
        sa.ForeignKeyConstraint(
            ["product_id", "review_id"],
            ["reviews.product_id", "reviews.review_id"],
            name=op.f("fk_opinions_reviews"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "product_id", "review_id", "start_char", "end_char", "aspect", name=op.f("pk_opinions")
        ),
    )
    op.create_table(
        "key_point_reviews",
        sa.Column("product_id", Key, nullable=False),
        sa.Column("aspect", Key, nullable=False),
        sa.Column("rating", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("review_id", Key, nullable=False),
        sa.Column("start_char", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("end_char", sa.Integer(), autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(
            ["product_id", "aspect", "rating", "position"],
            [
                "key_points.product_id",
                "key_points.aspect",
                "key_points.rating",
                "key_points.position",
            ],
            name=op.f("fk_key_point_reviews_key_points"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["product_id", "review_id"],
            ["reviews.product_id", "reviews.review_id"],
            name=op.f("fk_key_point_reviews_reviews"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "product_id",
            "aspect",
            "rating",
            "position",
            "review_id",
            "start_char",
            "end_char",
            name=op.f("pk_key_point_reviews"),
        ),
    )
    op.create_index(
        op.f("ix_key_point_reviews_product_id_review_id"),
        "key_point_reviews",
        ["product_id", "review_id"],
    )
    op.execute("INSERT INTO change_counter (id, value) VALUES (1, 0)")
