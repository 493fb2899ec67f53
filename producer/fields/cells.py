"""What a cell holds, whether it came from text, JSON or a spreadsheet."""

import math

from producer.errors import RowError, quoted

NULL_WORDS = frozenset({"null", "nan", "n/a", "#n/a", "\\n", "<na>"})
"""How databases, spreadsheets and data frames write a missing value. Never applied to prose."""
_MISSING_WORDS = NULL_WORDS | {"", "na", "nat", "none", "-"}
TRUE_WORDS = frozenset({"true", "t", "yes", "y", "1", "1.0", "on"})
FALSE_WORDS = frozenset({"false", "f", "no", "n", "0", "0.0", "off"})


def is_blank(value: object) -> bool:
    if isinstance(value, str):
        return not value or value.isspace()
    return value is None or (isinstance(value, float) and math.isnan(value))


def is_missing(value: object) -> bool:
    """Whether a number, date or flag was left out, in any of the usual spellings."""
    if isinstance(value, str):
        return value.strip().lower() in _MISSING_WORDS
    return is_blank(value)


def as_text(value: object, field: str) -> str:
    """The cell as it would read in a CSV file: a spreadsheet holds the title 10 as 10.0."""
    if isinstance(value, str):
        return value
    if is_blank(value):
        return ""
    if isinstance(value, dict | list | tuple | set | bytes):
        raise RowError(f"{field} is a {type(value).__name__}, not a single value")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def as_lines(value: object, field: str) -> str:
    """Like `as_text`, with a line for each item of a list."""
    items = value if isinstance(value, list) else [value]
    return "\n".join(as_text(item, field) for item in items)


def is_placeholder(text: str) -> bool:
    """What is typed into a box that must be filled. "None" is an answer, so it is not one."""
    return text.strip().lower() in _MISSING_WORDS - {"none"} | {"[]"}


def parse_flag(value: object, field: str) -> bool:
    if is_missing(value):
        return False
    word = as_text(value, field).strip().lower()
    if word not in TRUE_WORDS and word not in FALSE_WORDS:
        raise RowError(f"{field} is {quoted(value)}, not true or false")
    return word in TRUE_WORDS
