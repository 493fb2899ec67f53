"""Drop the discovered aspects' words that leave with a review. Callers hold the work row."""

import re
from collections.abc import Collection, Iterable

import sqlalchemy as sa

from db.editing.retracting import forget_aspects
from db.tables import opinions, reviews, summaries, work
from db.tables.alerting import alerts

_APOSTROPHE = "['’´`]?"
_LETTER = r"[^\W\d_]"
_TEXTS_AT_ONCE = 500


def forget_words(connection: sa.Connection, product_id: str, gone: Collection[str]) -> None:
    """Drop each name and term that the `gone` texts held and that no stored review does.

    An aspect goes with its name. Those listed under `built_in` owe no word to a reviewer.
    """
    if not gone:
        return
    discovered = connection.scalar(sa.select(work.c.discovered).filter_by(product_id=product_id))
    if not discovered:
        return
    aspects = discovered["aspects"]
    learnt = [each for each in aspects if each["name"] not in discovered.get("built_in", ())]
    phrases = {phrase for each in learnt for phrase in (each["name"], *each["terms"])}
    at_risk = phrases - _absent(phrases, gone)
    if not at_risk:
        return
    texts = sa.select(reviews.c.text).filter_by(product_id=product_id)
    with connection.scalars(texts.execution_options(yield_per=_TEXTS_AT_ONCE)) as remaining:
        lost = _absent(at_risk, remaining)
    if not lost:
        return

    names = lost.intersection(each["name"] for each in learnt)
    kept = [
        {**each, "terms": [term for term in each["terms"] if term not in lost]}
        if each in learnt
        else each
        for each in aspects
        if each["name"] not in names
    ]
    its = work.update().filter_by(product_id=product_id)
    connection.execute(its.values(discovered={**discovered, "aspects": kept}))
    for table in (summaries, opinions, alerts):
        connection.execute(
            table.delete().where(table.c.product_id == product_id, table.c.aspect.in_(names))
        )
    if names:
        forget_aspects(connection, product_id, names, lambda text: _absent(names, [text]) != names)


def _absent(phrases: Iterable[str], texts: Iterable[str]) -> set[str]:
    """Reads no further than it must."""
    sought = {phrase: _spellings(phrase) for phrase in phrases}
    for text in map(str.lower, texts):
        sought = {phrase: pattern for phrase, pattern in sought.items() if not pattern.search(text)}
        if not sought:
            break
    return set(sought)


def _spellings(phrase: str) -> re.Pattern[str]:
    """What discovery may have made the phrase from: a plural, or with other marks inside it."""
    words = [_APOSTROPHE.join(map(re.escape, word)) for word in re.split(r"[\s-]+", phrase)]
    pattern = r"[\W_]*".join(words)
    if pattern.endswith("y"):
        pattern = f"{pattern[:-1]}(?:y|ie)"
    return re.compile(f"(?<!{_LETTER}){pattern}(?:e?s)?(?!{_LETTER})")
