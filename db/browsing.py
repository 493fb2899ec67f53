"""A product's stored reviews by star, date and search, less what is hidden."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import with_config

from db.connection import Database
from db.tables import hides, products, reviews

ReviewOrder = Literal["newest", "oldest", "highest", "lowest"]

_NEWEST = reviews.c.created_at.desc()
ORDERS: Mapping[ReviewOrder, tuple[sa.UnaryExpression[Any], ...]] = {
    "newest": (_NEWEST,),
    "oldest": (reviews.c.created_at.asc(),),
    "highest": (reviews.c.rating.desc(), _NEWEST),
    "lowest": (reviews.c.rating.asc(), _NEWEST),
}
STARS = range(5, 0, -1)

_TERM = re.compile(r'["“”]([^"“”]+)["“”]|([^\s"“”]+)')
_APOSTROPHES = "'’"


@dataclass(frozen=True, kw_only=True, slots=True)
class ReviewFilter:
    search: str
    rating: int
    since: date | None
    until: date | None
    version: str | None
    review_id: str | None


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, order=True, slots=True)
class Match:
    start_char: int
    """In code points, from 0."""
    end_char: int
    """Exclusive."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class StoredReview:
    review_id: str
    """Unique within its product."""
    rating: float | None
    """1 to 5, or null if unrated."""
    title: str
    """Empty if it has none."""
    text: str
    """As cleaned at ingest. Empty for a bare rating."""
    created_at: datetime | None
    """In UTC, or null if undated."""
    version: str | None
    """Of the product, if the review names one."""
    matches: tuple[Match, ...]
    """The places in `text` that the search matches, to the ends of their words."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class ReviewList:
    product_id: str
    """The product's id."""
    product_name: str | None
    """Null if it has none."""
    total: int
    """The reviews that fit, on all pages."""
    star_counts: Mapping[int, int]
    """How many would fit at each number of stars."""
    review_count: int
    """All of the product's reviews that are not hidden."""
    undated_count: int
    """Those of them that have no date, which `since` and `until` leave out."""
    hidden_count: int
    """The product's hidden reviews, which no page has."""
    reviews: tuple[StoredReview, ...]
    """This page."""


def is_hidden(product_id: str) -> sa.ColumnElement[bool]:
    """Of a row of `reviews`: by itself, or with its whole product."""
    hidden = sa.select(hides.c.review_id).filter_by(product_id=product_id, aspect="")
    return hidden.filter_by(review_id="").exists() | reviews.c.review_id.in_(hidden)


def has_stars(stars: int) -> sa.ColumnElement[bool]:
    return (reviews.c.rating >= stars - 0.5) & (reviews.c.rating < stars + 0.5)


def terms_of(search: str) -> list[str]:
    """Words, and phrases in double quotes."""
    found = (phrase.strip() or word for phrase, word in _TERM.findall(search))
    return list(dict.fromkeys(filter(None, found)))


def list_reviews(
    database: Database,
    product_id: str,
    wanted: ReviewFilter,
    order: ReviewOrder,
    offset: int,
    limit: int,
) -> ReviewList | None:
    """None if there is no such product."""
    count, shown = sa.func.count(), ~is_hidden(product_id)
    its = sa.select(reviews).filter_by(product_id=product_id)
    fitting = its.where(shown, *_conditions(wanted))
    page = fitting.where(has_stars(wanted.rating)) if wanted.rating else fitting
    page = page.order_by(*(each.nulls_last() for each in ORDERS[order]), reviews.c.review_id)
    undated = count.filter(shown, reviews.c.created_at.is_(None))
    patterns = [re.compile(f"{_pattern(term)}[A-Za-z]*") for term in terms_of(wanted.search)]
    with database.read() as connection:
        product = connection.execute(products.select().filter_by(product_id=product_id)).first()
        if product is None:
            return None
        stored = connection.execute(its.with_only_columns(count, count.filter(shown), undated))
        stored_count, review_count, undated_count = stored.one()
        tally = fitting.with_only_columns(count, *(count.filter(has_stars(n)) for n in STARS))
        total, *by_stars = connection.execute(tally).one()
        rows = connection.execute(page.offset(offset).limit(limit)).all()
    star_counts = dict(zip(STARS, by_stars, strict=True))
    return ReviewList(
        product_id=product_id,
        product_name=product.name,
        total=star_counts.get(wanted.rating, total),
        star_counts=star_counts,
        review_count=review_count,
        undated_count=undated_count,
        hidden_count=stored_count - review_count,
        reviews=tuple(
            StoredReview(
                review_id=row.review_id,
                rating=row.rating,
                title=row.title,
                text=row.text,
                created_at=row.created_at,
                version=row.version,
                matches=_matches(patterns, row.text),
            )
            for row in rows
        ),
    )


def _matches(patterns: Sequence[re.Pattern[str]], text: str) -> tuple[Match, ...]:
    return tuple(sorted(Match(*each.span()) for one in patterns for each in one.finditer(text)))


def _conditions(wanted: ReviewFilter) -> Iterator[sa.ColumnElement[bool]]:
    if wanted.since:
        yield reviews.c.created_at >= datetime.combine(wanted.since, time.min, UTC)
    if wanted.until:
        yield reviews.c.created_at <= datetime.combine(wanted.until, time.max, UTC)
    if wanted.version:
        yield reviews.c.version == wanted.version
    if wanted.review_id:
        yield reviews.c.review_id == wanted.review_id
    for term in terms_of(wanted.search):
        # LIKE is many times quicker than the pattern, and rules out most reviews.
        part = max(re.findall("[0-9A-Za-z]*", term), key=len)
        yield sa.or_(
            *(
                column.icontains(part) & column.regexp_match(_pattern(term))
                for column in (reviews.c.title, reviews.c.text)
            )
        )


def _pattern(term: str) -> str:
    """For Python and Postgres alike. It starts a word, so that "fit" does not find "outfit"."""
    start = "(?<![0-9A-Za-z])" if term[0].isascii() and term[0].isalnum() else ""
    return start + r"\s+".join("".join(map(any_form, word)) for word in term.split())


def any_form(character: str) -> str:
    """A pattern for it in either case, or with either apostrophe."""
    if character in _APOSTROPHES:
        return f"[{_APOSTROPHES}]"
    forms = sorted({each for each in (character.lower(), character.upper()) if len(each) == 1})
    return f"[{character}{''.join(forms)}]" if len(forms) > 1 else re.escape(character)
