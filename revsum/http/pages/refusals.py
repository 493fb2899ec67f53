"""Why a page cannot be shown, in words for someone who followed a link or filled in a form."""

from collections.abc import Mapping
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from revsum.http.cursors import CursorError

_TITLES = {
    403: "That is not allowed",
    404: "Not found",
    413: "That is too large",
    503: "The database is unavailable",
}
_BY_STATUS = {
    404: "There is no page at this address. Check its spelling.",
    405: "This address cannot be used in that way. Go back, and use the page's links and buttons.",
}
_NAMES = {"by": "period", "show": "tab", "since": "first day", "until": "last day"}
# By pydantic's type of error, with the limits that it gives.
_RULES = {
    "int_parsing": "must be a whole number",
    "float_parsing": "must be a number",
    "bool_parsing": "must be true or false",
    "date_from_datetime_parsing": "must be a date, such as 2024-03-31",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "string_too_short": "is too short",
    "string_too_long": "can have at most {max_length} characters",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "missing": "is missing",
}


def title(status: int) -> str:
    return _TITLES.get(status, "That did not work")


def reworded(error: Exception) -> str | None:
    """None if what a program is told will do for a person too."""
    match error:
        case RequestValidationError():
            first = error.errors()[0]
            remedy = "Go back and correct it" if first["loc"][0] == "body" else "Check the address"
            return f"{_broken_rule(first)}. {remedy}."
        case CursorError():
            return "This link to a later page is incomplete or out of date. Start the list again."
        case HTTPException():
            return _BY_STATUS.get(error.status_code)
    return None


def _broken_rule(problem: Mapping[str, Any]) -> str:
    name = [part for part in problem["loc"] if isinstance(part, str)][-1].replace("_", " ")
    rule = _RULES.get(problem["type"], "has a value that cannot be used")
    return f"The {_NAMES.get(name, name)} {rule.format_map(problem.get('ctx', {}))}"
