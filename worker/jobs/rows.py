"""Between the tables' rows and the pipeline's values."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain
from typing import Any

from db.publication import Publication
from db.recipes import Discovered
from db.snapshot import Content, Snapshot
from db.statements import Row
from db.tables import OF_TEXT, SCORES
from worker.jobs.alert_rows import alert_rows
from worker.pipeline.aspects.sets import built_in_aspects
from worker.pipeline.memory import Memory
from worker.pipeline.values import Opinion, ProductSummaries, Review


def reviews_of(snapshot: Snapshot, memory: Memory | None = None) -> list[Review]:
    def made(rows: Sequence[tuple[str, bool, Content]]) -> Iterator[Review]:
        return (Review(review_id=key, hidden=hidden, **its._asdict()) for key, hidden, its in rows)

    hidden = snapshot.hidden_review_ids
    rows = [(key, key in hidden, content) for key, content in sorted(snapshot.reviews.items())]
    return (memory or Memory()).for_each("reviews", rows, made)


def publication(
    product_id: str,
    result: ProductSummaries,
    *,
    profile: str,
    fingerprint: str,
    cache_keys: Collection[str],
    memory: Memory | None = None,
) -> Publication:
    """With a memory, most rows that have not changed are the same objects as last time."""
    memory = memory or Memory()
    opinions = memory.for_each(
        "rows", result.opinions, partial(map, partial(_opinion_rows, product_id))
    )
    summaries: list[Row] = []
    key_points: list[Row] = []
    key_point_reviews: list[Row] = []
    citations: list[Row] = []
    sources: list[Row] = []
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
                "unread_count": group.unread_count,
                "mean_rating": group.mean_rating,
                "profile": profile,
                "pin": None,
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
                    "quoted_review_id": None if point.clause else point.sources[0].review.review_id,
                }
            )
            key_point_reviews += memory.recall(_member_rows, tuple(place.items()), point.members)
            ids = {each.review.review_id for each in point.sources}
            sources += [{**place, "review_id": each} for each in sorted(ids)]
        sources += [{**key, "position": OF_TEXT, "review_id": e} for e in sorted(summary.sources)]
        for position, sentence in enumerate(summary.sentences):
            place = {**key, "position": position, "sentence": sentence.text}
            place["review_count"] = sentence.review_count
            citations += [{**place, **_span(opinion)} for opinion in sentence.evidence]
    return Publication(
        fingerprint=fingerprint,
        opinions=list(chain.from_iterable(opinions)),
        summaries=summaries,
        key_points=key_points,
        key_point_reviews=key_point_reviews,
        citations=citations,
        sources=sources,
        alerts=alert_rows(result.alerts),
        cache_keys=cache_keys,
        discovered=result.discovered and _with_built_in_names(result.discovered),
    )


def _opinion_rows(product_id: str, opinion: Opinion) -> tuple[Row, ...]:
    row = {"product_id": product_id, "text": opinion.text, "polarity": opinion.polarity.value}
    return tuple({**row, **_span(opinion), "aspect": aspect} for aspect in opinion.aspects)


def _member_rows(place: tuple[tuple[str, Any], ...], members: Sequence[Opinion]) -> list[Row]:
    return [dict(place, **_span(member)) for member in members]


def _span(opinion: Opinion) -> dict[str, Any]:
    start, end = opinion.span
    return {"review_id": opinion.review.review_id, "start_char": start, "end_char": end}


def _with_built_in_names(discovered: Discovered) -> Discovered:
    """So that a takedown leaves those aspects, even if only its review used their words."""
    names = [each["name"] for each in discovered["aspects"]]
    return {**discovered, "built_in": [name for name in names if name in built_in_aspects()]}
