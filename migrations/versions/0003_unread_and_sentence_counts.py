"""Reviews in other languages, and the reviews behind a sentence. Discovery needs no request."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column(
        "summaries", sa.Column("unread_count", sa.Integer(), nullable=False, server_default="0")
    )
    op.add_column("citations", sa.Column("review_count", sa.Integer()))
    op.drop_column("work", "rediscover_revision")
