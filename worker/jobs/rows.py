"""Turn the pipeline's values into the tables' rows."""

from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from db.publishing import Publication
from db.recipes import Discovered
from db.statements import Row
from db.tables import SCORES
from worker.pipeline.aspects.sets import built_in_aspects
from worker.pipeline.values import ProductSummaries, Statement


def publication(
    product_id: str,
    result: ProductSummaries,
    *,
    profile: str,
    fingerprint: str,
    cache_keys: Collection[str],
) -> Publication:
    summaries: list[Row] = []
    key_points: list[Row] = []
    key_point_reviews: list[Row] = []
    citations: list[Row] = []
    for summary in result.summaries:
        group = summary.group
        key = {"product_id": product_id, "aspect": group.aspect, "rating": group.rating}
        summaries.append(
            {
                **key,
                **(asdict(summary.scores) if summary.scores else dict.fromkeys(SCORES)),
                "text": summary.text,
                "review_count": len(group.reviews),
                "positive_count": group.positive_count,
                "negative_count": group.negative_count,
                "mean_rating": group.mean_rating,
                "profile": profile,
            }
        )
        for position, point in enumerate(summary.key_points):
            place = {**key, "position": position}
            key_points.append(
                {
                    **place,
                    "text": point.text,
                    "polarity": point.polarity.value,
                    "review_count": len(point.members),
                    "quoted_review_id": point.quoted.review.review_id,
                }
            )
            key_point_reviews += [{**place, **_span(member)} for member in point.members]
        for position, sentence in enumerate(summary.sentences):
            place = {**key, "position": position, "sentence": sentence.text}
            citations += [{**place, **_span(statement)} for statement in sentence.evidence]
    return Publication(
        fingerprint=fingerprint,
        opinions=[
            {
                **_span(opinion),
                "product_id": product_id,
                "aspect": opinion.aspect,
                "text": opinion.text,
                "polarity": opinion.polarity.value,
            }
            for opinion in result.opinions
        ],
        summaries=summaries,
        key_points=key_points,
        key_point_reviews=key_point_reviews,
        citations=citations,
        cache_keys=cache_keys,
        discovered=result.discovered and _with_built_in_names(result.discovered),
    )


def _span(statement: Statement) -> dict[str, Any]:
    start, end = statement.span
    return {"review_id": statement.review.review_id, "start_char": start, "end_char": end}


def _with_built_in_names(discovered: Discovered) -> Discovered:
    """So that a takedown leaves those aspects, even if only its review used their words."""
    names = [each["name"] for each in discovered["aspects"]]
    return {**discovered, "built_in": [name for name in names if name in built_in_aspects()]}
