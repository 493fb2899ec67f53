"""Step 5: a group's key points, each with one polarity and a count, and no two alike."""

from collections.abc import Sequence

from worker.pipeline.candidates import Candidate, find_candidates
from worker.pipeline.opposites import split_opposites
from worker.pipeline.proportion import MAY_APPEAR_SHARE, MUST_APPEAR_SHARE, sides
from worker.pipeline.subject import Subject
from worker.pipeline.values import OVERALL, Group, KeyPoint, Polarity
from worker.pipeline.words import content_words

MAX_KEY_POINTS = 10
_SAME_POINT = 0.78
_READABLE = 0.4
_CLEAR_OPINION = 0.6
_ENOUGH_POINTS = 3


def find_key_points(group: Group, subject: Subject, max_words: int) -> tuple[KeyPoint, ...]:
    """The most widely made points first."""
    if not group.statements:
        return ()
    candidates = find_candidates(group, subject, max_words)
    chosen: list[Candidate] = []

    def take(offered: Sequence[Candidate], up_to: int) -> None:
        for candidate in offered:
            if len(chosen) >= min(up_to, MAX_KEY_POINTS):
                return
            if not any(_repeats(candidate, other, group) for other in chosen):
                chosen.append(candidate)

    def on(side: Polarity, offered: Sequence[Candidate]) -> list[Candidate]:
        return [each for each in offered if each.point.polarity is side]

    # What one reviewer says counts in a small group, and not beside what dozens say.
    most = max((len(each.point.members) for each in candidates), default=0)
    floor = min(most**0.5 / 2, len(group.reviews) / 50 + 1)
    readable = [each for each in candidates if _is_fit_to_show(each)]
    if group.aspect == OVERALL:
        # After "Love it", a shopper wants to know what went wrong, and not that someone hated it.
        smaller = sides(group, 0)[1:]
        readable = [each for each in readable if each.details or each.point.polarity not in smaller]
    sound = [each for each in readable if len(each.point.members) >= floor]
    for side in sides(group, MUST_APPEAR_SHARE):
        take(on(side, readable) or on(side, candidates), len(chosen) + 1)
    for side in sides(group, MAY_APPEAR_SHARE):
        take(on(side, sound), len(chosen) + 2)
    take([each for each in sound if each.point.polarity is not Polarity.NEUTRAL], MAX_KEY_POINTS)
    take(sound, _ENOUGH_POINTS)
    take(candidates, 1)
    chosen.sort(key=lambda each: (-len(each.point.members), -each.weight))
    return tuple(each.point for each in chosen)


def _is_fit_to_show(candidate: Candidate) -> bool:
    quoted = candidate.point.quoted
    # A faint opinion is often a plain fact that the review's stars have tipped to one side.
    is_faint = quoted.aspect is not None and 0 < quoted.strength < _CLEAR_OPINION
    return quoted.readability >= _READABLE and not (is_faint or candidate.is_copied)


def _repeats(candidate: Candidate, other: Candidate, group: Group) -> bool:
    one, two = candidate.point, other.point
    if content_words(one.text) == content_words(two.text):
        return True
    if one.polarity is not two.polarity:
        return False
    # The overall summary has room for one point on each aspect.
    if group.aspect == OVERALL and one.quoted.aspect and one.quoted.aspect == two.quoted.aspect:
        return True
    if not (candidate.details and other.details):
        return candidate.details == other.details
    if (
        one.quoted.negated != two.quoted.negated
        or len(split_opposites([one.quoted, two.quoted])) > 1
    ):
        return False
    shared = len(candidate.details & other.details)
    if shared >= 0.6 * min(len(candidate.details), len(other.details)):
        return True
    alike = max(candidate.centre @ other.centre, one.quoted.embedding @ two.quoted.embedding)
    return bool(alike >= _SAME_POINT)
