"""Step 4: is it praise, a complaint, or neither? Scores are roughly log-odds; 0 is neutral."""

import re

from worker.pipeline.models.roles import Leaning
from worker.pipeline.values import Polarity

_WORDING_WEIGHT = 0.7
_PRAISE_BIAS = 0.3
_LEANING_WEIGHT = 0.4
_PLAIN_WORDING = 1.0
_SURELY_NEUTRAL = 0.98
_CLEAR_WORDING = 1.5
_EMPHATIC_WORDING = 2.0
_FAINT_PRAISE = 0.35
_MILD_PRAISE = 0.6
_PLAIN_COMPLAINT = -0.5
_CLEAR_SCORE = 3.0
_RATING_WEIGHT = 0.5
_MIDDLE_RATING = 3.5
_RESERVATION_WEIGHT = 2.0
_RESERVATION = re.compile(
    r"""(?ix)\b(?:
        (?:only|main|biggest|minor)\ (?:\w+\ )?(?:complaint|gripe|con|downside|drawback|issue)s?
      | i\ (?:\w+\ )?wish(?:ed)? | stars?\ off | only\ good\ for | would\ have\ (?:expected|liked)
      | (?:is|are|was|feels?|runs?)\ a\ (?:bit|little|tad)[ ]
        (?!better|faster|more|of\b|gem|beast|wonder)\w+
    )\b"""
)


def statement_score(wording: float) -> float:
    """For a clause on no aspect, which only the wording model sees."""
    return wording if abs(wording) >= _PLAIN_WORDING else 0.0


def reservation(text: str) -> float:
    """Happy reviewers complain in mild words, so the wording model learnt those as praise."""
    return _RESERVATION_WEIGHT if _RESERVATION.search(text) else 0.0


def is_emphatic(wording: float) -> bool:
    """So plainly praise or complaint that the inference model next to never disagrees."""
    return abs(wording) >= _EMPHATIC_WORDING


def opinion_score(wording: float, leaning: Leaning) -> tuple[float, bool]:
    """And whether neither model sees an opinion, so that it may be a passing mention."""
    score = _WORDING_WEIGHT * wording + _LEANING_WEIGHT * leaning.log_odds - _PRAISE_BIAS
    if leaning.neutral < _SURELY_NEUTRAL or abs(wording) >= _CLEAR_WORDING:
        return score, False
    # Complaints are often put as plain facts ("there is no backlight"), and praise seldom is.
    return 0.0 if 0 < score < _FAINT_PRAISE else score, score > _PLAIN_COMPLAINT


def is_mild_praise(score: float) -> bool:
    return score >= _MILD_PRAISE


def with_rating(score: float, rating: float | None) -> float:
    """The review's stars tip a doubtful case. They never make an opinion out of a plain fact."""
    if not score or rating is None:
        return score
    return score + _RATING_WEIGHT * (rating - _MIDDLE_RATING)


def polarity_of(score: float) -> Polarity:
    if score == 0:
        return Polarity.NEUTRAL
    return Polarity.POSITIVE if score > 0 else Polarity.NEGATIVE


def strength_of(score: float) -> float:
    return min(abs(score) / _CLEAR_SCORE, 1.0)
