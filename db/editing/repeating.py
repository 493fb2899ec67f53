"""Tell whether a text repeats a review: whether they share a run of words that no other has."""

import re
from collections.abc import Collection, Iterable

import sqlalchemy as sa

from db.tables import hides, reviews

RUN = 4
"""In words. A shorter text or quotation is one run."""
_TEXTS_AT_ONCE = 500
_QUOTATION = re.compile(r'[“"]([^“”"]+)[”"]')

WORDS_OF_REVIEW = reviews.c.title + "\n" + reviews.c.text
_IS_HIDDEN = sa.exists().where(
    hides.c.product_id == reviews.c.product_id, hides.c.review_id == reviews.c.review_id
)


def repeating(
    connection: sa.Connection, product_id: str, texts: Iterable[str], gone: Iterable[str]
) -> set[str]:
    """The texts with a run that the `gone` words had, and no review that may be quoted has."""
    runs = {text: _runs(text).union(*map(_runs, _QUOTATION.findall(text))) for text in texts}
    sought = set().union(*runs.values())
    at_risk = sought - _absent(sought, gone)
    if not at_risk:
        return set()
    query = sa.select(WORDS_OF_REVIEW).where(reviews.c.product_id == product_id, ~_IS_HIDDEN)
    with connection.scalars(query.execution_options(yield_per=_TEXTS_AT_ONCE)) as remaining:
        lost = _absent(at_risk, remaining)
    return {text for text, its in runs.items() if its & lost}


def hidden_words(connection: sa.Connection, product_id: str) -> dict[str, str]:
    """By review."""
    hidden = sa.select(hides.c.review_id).filter_by(product_id=product_id)
    query = sa.select(reviews.c.review_id, WORDS_OF_REVIEW).filter_by(product_id=product_id)
    return dict(connection.execute(query.where(reviews.c.review_id.in_(hidden))).all())


def repeats_hidden_review(connection: sa.Connection, product_id: str, text: str) -> str | None:
    hidden = hidden_words(connection, product_id).items()
    found = (key for key, words in hidden if repeating(connection, product_id, [text], [words]))
    return next(found, None)


def _runs(text: str, length: int = RUN) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return {
        tuple(words[start : start + length]) for start in range(max(len(words) - length, 0) + 1)
    }


def _absent(runs: Collection[tuple[str, ...]], texts: Iterable[str]) -> set[tuple[str, ...]]:
    """Reads no further than it must."""
    sought, lengths = set(runs), {len(run) for run in runs if run}
    for text in texts:
        if not sought:
            break
        for length in lengths:
            sought -= _runs(text, length)
    return sought
