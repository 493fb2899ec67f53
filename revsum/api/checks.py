"""Refuse arguments that can name nothing."""

from collections.abc import Collection

from db.values import MAX_ID_LENGTH
from revsum.errors import InputError, NotFoundError

MAX_COUNT = 2**31 - 1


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


def check_choice(name: str, value: str | None, choices: Collection[str]) -> None:
    if value not in (None, *choices):
        raise InputError(f"There is no {name} {value!r:.40}. Use one of: {', '.join(choices)}.")


def check_page(offset: int, limit: int | None) -> None:
    if not all(0 <= each <= MAX_COUNT for each in (offset, limit or 0)):
        raise InputError(f"An offset or a limit is a whole number from 0 to {MAX_COUNT:,}.")


def no_product(product_id: str) -> NotFoundError:
    return NotFoundError(
        f"There is no product {product_id!r}. Check the id, or add it: revsum run FILE"
    )
