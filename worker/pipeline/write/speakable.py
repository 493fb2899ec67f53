"""Which key points prose may state. A shorter summary beats a bad sentence."""

from collections.abc import Sequence

from worker.pipeline.values import OVERALL, KeyPoint, Polarity
from worker.pipeline.write.themes import Theme

_SURE_ALONE, _EASING = 0.75, 0.05
"""The confidence that one reviewer's point needs, and how much less for each more."""
_CLEAR_QUOTE = 0.8
_QUOTED_SHARE = 0.05


def is_sure(point: KeyPoint) -> bool:
    return (
        bool(point.clause)
        and point.confidence >= _SURE_ALONE - _EASING * (len(point.members) - 1)
        and (point.meaning.is_definite or len(point.members) > 2)
    )


def needed_quotes(
    points: Sequence[KeyPoint],
    worded: Sequence[KeyPoint],
    broad: Sequence[Theme],
    larger: Polarity,
    reviewers: int,
) -> list[KeyPoint]:
    """Prose quotes only for complaints, or for the larger side, that would else go unheard."""
    quotes = [e for e in points if not (e.clause or e.is_verdict) and e.confidence >= _CLEAR_QUOTE]
    told = {each.polarity for each in broad}
    kept = []
    if all(each.polarity is not larger for each in worded):
        if larger in told:
            fallbacks = quotes
        elif Polarity.NEUTRAL in told:
            fallbacks = [each for each in quotes if len(each.members) > 1]
        else:
            fallbacks = [*quotes, *sorted(points, key=lambda each: -each.weight)]
        kept += [each for each in fallbacks if each.polarity is larger][:1]
    if any(each.aspect != OVERALL for each in broad):
        return kept
    if all(each.polarity is not Polarity.NEGATIVE or each.is_verdict for each in (*worded, *kept)):
        least = 1 if larger is Polarity.NEGATIVE else min(max(reviewers * _QUOTED_SHARE, 2), 4)
        complaints = (each for each in quotes if each.polarity is Polarity.NEGATIVE)
        kept += [each for each in complaints if len(each.members) >= least][:1]
    return kept if kept or worded else quotes[:1]
