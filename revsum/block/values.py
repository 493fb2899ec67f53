"""What a block holds, and how it looks."""

import re
from dataclasses import dataclass
from typing import Literal

from pydantic import with_config

from revsum.errors import InputError

MARK = "<!-- revsum block -->\n"
"""How each fragment starts, so that an export can tell its own files. Alone, it shows nothing."""

_COLOUR = re.compile(r"#?([0-9a-fA-F]{3}|[0-9a-fA-F]{6})")
_FAMILY = re.compile(r"""\s*(["']?)(-?[^\W\d][\w .-]{0,60}?)\1\s*""")
_MOST_FAMILIES = 12

Side = Literal["positive", "negative"]
Balance = Literal[Side, "mixed"]


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class BlockQuote:
    text: str
    """Part of a review, with its spacing and capitals tidied."""
    polarity: Side
    """Whether it praises or complains."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class BlockAspect:
    name: str
    """The aspect, in lower case."""
    balance: Balance
    """The side that has two thirds or more of the praise and complaints, if one has."""
    review_count: int
    """The reviews that mention it."""
    positive_count: int
    """Those that praise it."""
    negative_count: int
    """Those that complain of it. A review may do both."""
    text: str | None
    """Its summary. Null if no sentence of that is fit for shoppers."""
    is_edited: bool
    """The text is the shop's own, and not machine-generated."""
    quotes: tuple[BlockQuote, ...]
    """At most three, the larger side's first."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Block:
    product_id: str
    """The product's id."""
    text: str | None = None
    """The summary of all reviews. Null if there is none to show: then show nothing."""
    is_edited: bool = False
    """The text is the shop's own, and not machine-generated."""
    is_shortened: bool = False
    """Part of the text is unfit for shoppers. The rest may be one-sided, so show the counts."""
    review_count: int = 0
    """The product's reviews, or 0 if there is no text."""
    positive_count: int = 0
    """Those that are for the product."""
    negative_count: int = 0
    """Those that are against it."""
    aspects: tuple[BlockAspect, ...] = ()
    """At most twelve that have a summary, the most mentioned first."""


@dataclass(frozen=True, kw_only=True, slots=True)
class BlockStyle:
    """Colours are in hex, with or without `#`. What is None is taken from the page around."""

    accent: str | None = None
    color: str | None = None
    background: str | None = None
    font: str | None = None
    """Font families, with commas between."""

    def declarations(self) -> str:
        """As CSS. Only what the patterns match is written, so a value cannot leave its place."""
        colours = {"accent": self.accent, "color": self.color, "background": self.background}
        values = {name: _colour(name, value) for name, value in colours.items() if value}
        if self.background:
            values["padding"] = "1.25em"
        if self.font:
            values["font"] = _families(self.font)
        return "".join(f"--revsum-{name}: {value};" for name, value in values.items())


def _colour(name: str, value: str) -> str:
    if not (match := _COLOUR.fullmatch(value.strip())):
        raise InputError(f"The {name} is not a colour. Give 3 or 6 hex digits, such as 1a56db.")
    return f"#{match[1]}"


def _families(font: str) -> str:
    matches = [_FAMILY.fullmatch(each) for each in font.split(",", _MOST_FAMILIES - 1)]
    names = [each[2] for each in matches if each]
    if len(names) < len(matches):
        raise InputError(
            f"The font is not a list of up to {_MOST_FAMILIES} families. Give their names with "
            "commas between, such as: Open Sans, sans-serif"
        )
    return ", ".join(map(_family, names))


def _family(name: str) -> str:
    # In quotes, `serif` would be the name of a font, and no longer a kind.
    if re.fullmatch(r"[A-Za-z-]+", name):
        return name
    return '"' + "".join(e if e.isascii() else f"\\{ord(e):06x} " for e in name) + '"'
