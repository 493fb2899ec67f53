"""Refuse arguments that can name nothing."""

from db.values import MAX_ID_LENGTH
from revsum.errors import InputError, NotFoundError


def is_text(value: str) -> bool:
    return "\0" not in value and value.encode(errors="replace").decode() == value


def checked_id(value: str) -> str:
    """Refuses what no stored id can be, and what a database would refuse less clearly."""
    if not (is_text(value) and 0 < len(value) <= MAX_ID_LENGTH):
        raise InputError(
            f"{value[:40]!r} is not an id: those have 1 to {MAX_ID_LENGTH} characters."
        )
    return value


def checked_aspect(name: str) -> str:
    return checked_id(name).lower()


def no_product(product_id: str) -> NotFoundError:
    return NotFoundError(
        f"There is no product {product_id!r}. Check the id, or add it: revsum run FILE"
    )
