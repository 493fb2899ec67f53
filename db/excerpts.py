"""What a product's block is chosen from. Its size follows the summaries, and not the reviews."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from db.connection import Database
from db.recipes import RecipeBody
from db.tables import (
    SUMMARY_KEY,
    citations,
    hides,
    key_point_reviews,
    key_points,
    opinions,
    recipes,
    reviews,
    sources,
    summaries,
    work,
)
from db.tables.alerting import alert_reviews, alerts
from db.tables.editing import left_out, originals

_SHORT_REVIEW_CHARS = 1000


class Written(NamedTuple):
    """A summary of all ratings that has text."""

    aspect: str
    text: str
    review_count: int
    positive_count: int
    negative_count: int
    pin: str | None


@dataclass(frozen=True, kw_only=True, slots=True)
class Excerpt:
    """Words that an aspect's summary cites, at any rating, and which take one side on it."""

    aspect: str
    polarity: str
    review_id: str
    review_text: str
    stars: float | None
    start: int
    end: int
    sentence: str
    """The summary's sentence that cites it."""
    is_main: bool
    """It is cited by the summary of all ratings."""
    is_shared: bool
    """It makes a key point that other reviewers make too."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Material:
    recipe: RecipeBody
    written: Mapping[str, Written]
    excerpts: Sequence[Excerpt]
    short_reviews: Sequence[str]
    """Those behind a summary that are short enough for a sentence to hold all of one."""
    hazard_reports: Sequence[str]
    """Those of them that a safety alert lists."""
    before_leaving_out: Sequence[str]
    """As a job wrote them, the summaries from which the shop has left out a sentence."""


def read_material(database: Database, product_id: str, most_chars: int) -> Material | None:
    """None if there is no such product. Nothing that is hidden is in it."""
    recipe = sa.select(recipes.c.body).join_from(work, recipes)
    texts = sa.select(*(summaries.c[name] for name in Written._fields)).where(
        summaries.c.product_id == product_id, summaries.c.rating == 0, summaries.c.text != ""
    )
    behind = sa.union(
        *(sa.select(t.c.review_id).filter_by(product_id=product_id) for t in (citations, sources))
    )
    short = sa.select(reviews.c.text).where(
        reviews.c.product_id == product_id,
        reviews.c.review_id.in_(behind),
        sa.func.length(reviews.c.text) <= _SHORT_REVIEW_CHARS,
    )
    alarming = (
        sa.select(alert_reviews.c.review_id)
        .join(alerts)
        .where(alerts.c.product_id == product_id, alerts.c.kind == "safety")
    )
    same = (left_out.c[name] == originals.c[name] for name in SUMMARY_KEY)
    uncut = (
        sa.select(originals.c.text).filter_by(product_id=product_id).where(sa.exists().where(*same))
    )
    stored = sa.exists().where(reviews.c.product_id == product_id)
    with database.read() as connection:
        body = connection.scalar(recipe.where(work.c.product_id == product_id, stored))
        if body is None:
            return None
        return Material(
            recipe=body,
            # A hide has blanked the texts and removed the citations that it covers.
            written={row.aspect: Written(*row) for row in connection.execute(texts)},
            excerpts=_excerpts(connection, product_id, most_chars),
            short_reviews=connection.scalars(short).all(),
            hazard_reports=connection.scalars(short.where(reviews.c.review_id.in_(alarming))).all(),
            before_leaving_out=connection.scalars(uncut).all(),
        )


def _excerpts(connection: sa.Connection, product_id: str, most_chars: int) -> list[Excerpt]:
    cited = citations.c
    same = ("product_id", "review_id", "aspect", "start_char")
    is_shared = (
        sa.select(key_points.c.position)
        .join(key_point_reviews)
        .where(key_points.c.review_count > 1, *(key_point_reviews.c[n] == cited[n] for n in same))
        .exists()
    )
    query = (
        sa.select(citations, reviews.c.text, reviews.c.rating.label("stars"))
        .add_columns(is_shared.label("is_shared"))
        .join_from(citations, reviews)
        .where(cited.product_id == product_id, cited.aspect != "overall")
        .where(cited.end_char - cited.start_char <= most_chars)
        .order_by(*citations.primary_key)
    )
    ids = sa.select(cited.review_id).filter_by(product_id=product_id)
    marked = sa.select(opinions).where(
        opinions.c.product_id == product_id, opinions.c.review_id.in_(ids)
    )
    hidden = set(connection.scalars(sa.select(hides.c.aspect).filter_by(product_id=product_id)))
    by_review = defaultdict(list)
    for opinion in connection.execute(marked):
        by_review[opinion.review_id].append(opinion)

    found = []
    for row in connection.execute(query):
        # The `paper` profile cites clauses, whose spans are not those of its opinions.
        within = [
            each
            for each in by_review[row.review_id]
            if each.start_char < row.end_char and row.start_char < each.end_char
        ]
        sides = {each.polarity for each in within if each.aspect == row.aspect}
        if len(sides) == 1 and hidden.isdisjoint(each.aspect for each in within):
            found.append(
                Excerpt(
                    aspect=row.aspect,
                    polarity=sides.pop(),
                    review_id=row.review_id,
                    review_text=row.text,
                    stars=row.stars,
                    start=row.start_char,
                    end=row.end_char,
                    sentence=row.sentence,
                    is_main=row.rating == 0,
                    is_shared=row.is_shared,
                )
            )
    return found
