"""Failures of the database and of reading settings, worded for users."""


class SettingsError(Exception):
    """The `.env` file cannot be used. The message holds none of its values."""


class DatabaseError(Exception):
    """The database cannot be used. The message names the cause and holds no password."""


class DatabaseUnavailableError(DatabaseError):
    """The database is unreachable or locked, which may pass by itself."""


class LeaseLostError(Exception):
    """The product was deleted or given to another worker, so this one may not touch it."""
