"""Alembic revisions. `revsum db upgrade` applies them."""
