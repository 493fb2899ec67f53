"""Database failures, worded for users."""


class DatabaseError(Exception):
    """The database cannot be used. The message names the cause and holds no password."""


class DatabaseUnavailableError(DatabaseError):
    """The database is unreachable or busy, which may pass by itself."""


class LeaseLostError(Exception):
    """The product was deleted or given to another worker, so this one may not touch it."""
