"""Paging. A cursor is the last item's key, in a form that needs no escaping in a URL."""

import base64
from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

from pydantic import Field, FiniteFloat, TypeAdapter
from pydantic_core import to_json

from revsum import InputError, Place

T = TypeVar("T")

Next = Annotated[str | None, Field(description="The next page's `cursor`. Null on the last page.")]

_Offset = Annotated[int, Field(ge=0, lt=2**31)]
_ID = TypeAdapter(str)
_PLACE = TypeAdapter(tuple[str, _Offset, _Offset, str])
_RANK = TypeAdapter(tuple[str, FiniteFloat, str])


class CursorError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "That is not a cursor of this list. Pass the last page's next_cursor, or none."
        )


def cut(found: Sequence[T], limit: int, key: Callable[[T], object]) -> tuple[list[T], str | None]:
    """Given up to `limit + 1` items, return the page, and the next page's cursor if it has any."""
    page = list(found[:limit])
    if len(found) <= limit:
        return page, None
    return page, base64.urlsafe_b64encode(to_json(key(page[-1]))).decode().rstrip("=")


def id_in(cursor: str | None) -> str:
    return _decode(cursor, _ID) if cursor else ""


def place_in(cursor: str | None) -> Place | None:
    return Place(*_decode(cursor, _PLACE)) if cursor else None


def rank_in(cursor: str | None, sort: str) -> tuple[float | None, str]:
    """A sort key and an id. The cursor names its sort, since the key means nothing in another."""
    if not cursor:
        return None, ""
    its_sort, key, product_id = _decode(cursor, _RANK)
    if its_sort != sort:
        raise CursorError
    return key, product_id


def _decode(cursor: str, shape: TypeAdapter[T]) -> T:
    try:
        return shape.validate_json(base64.urlsafe_b64decode(f"{cursor}=="))
    except ValueError:
        raise CursorError from None
