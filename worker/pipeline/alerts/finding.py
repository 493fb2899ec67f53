"""A product's alerts."""

import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence

from worker.pipeline.alerts.hazards import UNSPECIFIED, find_hazards
from worker.pipeline.alerts.rising import find_rising
from worker.pipeline.alerts.values import Alert, Basis, Rising
from worker.pipeline.cache import Workspace
from worker.pipeline.meaning import stacked_vectors, typicality
from worker.pipeline.points.quoting import quote
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import Opinion, Polarity, Review, citable

_TOPIC_CHARS = 100


def find_alerts(
    reviews: Sequence[Review], opinions: Sequence[Opinion], safety: Safety, workspace: Workspace
) -> list[Alert]:
    """One for all the product's hazards, and one for each complaint that has grown."""
    complaints = [e for e in opinions if e.polarity is Polarity.NEGATIVE and not e.review.hidden]
    if not complaints:
        return []
    complaints.sort(key=lambda each: (each.review.review_id, each.span))
    counted = [each for each in reviews if each.text and not each.hidden]
    vectors = stacked_vectors(complaints)
    hazards = find_hazards(complaints, vectors, workspace)
    alerts = [_safety_alert(hazards, len(counted))] if hazards else []
    return alerts + [_rising_alert(e, safety) for e in find_rising(counted, complaints, vectors)]


def reporting_hazards(alerts: Sequence[Alert]) -> frozenset[Review]:
    return frozenset(e.review for alert in alerts if not alert.rising for e in alert.opinions)


def _safety_alert(hazards: Mapping[Opinion, str], out_of: int) -> Alert:
    kinds = Counter(kind for kind in hazards.values() if kind != UNSPECIFIED)
    ranked = sorted(hazards, key=lambda each: (-each.clarity, hazards[each] == UNSPECIFIED))
    return Alert(
        topic=", ".join(kind for kind, _ in kinds.most_common()) or UNSPECIFIED,
        opinions=_first_of_each_review(ranked),
        quoted=next(iter(citable(ranked)), None),
        out_of=out_of,
    )


def _rising_alert(rising: Rising, safety: Safety) -> Alert:
    typical = typicality(rising.opinions)
    ranked = sorted(typical, key=lambda e: (not e.clarity, -typical[e] * (1 + e.polish)))
    quoted = next(iter(citable(ranked)), None)
    topic: str | None = rising.name
    if rising.basis is Basis.MEANING:
        words = quote(quoted.text).removesuffix(".") if quoted else ""
        topic = textwrap.shorten(words, _TOPIC_CHARS, placeholder="…")
        if not topic or safety.forbidden_spans(topic):
            topic = quoted = None
    return Alert(
        topic=topic,
        opinions=_first_of_each_review(ranked),
        quoted=quoted,
        out_of=rising.rise.window.recent,
        rising=rising,
    )


def _first_of_each_review(opinions: Sequence[Opinion]) -> tuple[Opinion, ...]:
    return tuple({each.review.review_id: each for each in reversed(opinions)}.values())
