"""Printing. Users' text is never read as markup, and cannot send the terminal commands."""

import re
import sys
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WIDEST = 100


@cache
def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    made.width = min(made.width, _WIDEST)
    return made


def plain(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(text: str, *, stderr: bool = False) -> None:
    print(plain(text), file=sys.stderr if stderr else sys.stdout)


def say_json(value: object) -> None:
    from revsum.export import to_json

    print(to_json(value, indent=2))


def named(product_id: str, name: str | None) -> str:
    return f"{name} ({product_id})" if name else product_id


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def unread_notice(count: int) -> str:
    verb = "is" if count == 1 else "are"
    return f"{counted(count, 'review')} {verb} unread: only English is summarised."
