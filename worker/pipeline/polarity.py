"""Step 4: is it praise, a complaint, or neither?"""

from worker.pipeline.values import Polarity

_CLASSIFIER_WEIGHT = 0.23
_PLAIN_WORDING = 0.8
_CLEAR_SCORE = 3.0


def statement_score(wording: float) -> float:
    """For a clause on no aspect, which only the wording model sees. Zero is neutral."""
    return wording if abs(wording) >= _PLAIN_WORDING else 0.0


def opinion_score(wording: float, log_odds: float, *, answered: bool) -> float:
    """The classifier takes a side on everything, so it has no say in what is neutral."""
    if not answered and abs(wording) < _PLAIN_WORDING:
        return 0.0
    return wording + _CLASSIFIER_WEIGHT * log_odds


def polarity_of(score: float) -> Polarity:
    if score == 0:
        return Polarity.NEUTRAL
    return Polarity.POSITIVE if score > 0 else Polarity.NEGATIVE


def strength_of(score: float) -> float:
    return min(abs(score) / _CLEAR_SCORE, 1.0)
