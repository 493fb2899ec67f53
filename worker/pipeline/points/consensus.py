"""Step 5: a group's key points, each with one polarity and a count, and no two alike."""

from collections.abc import Sequence

from worker.pipeline.points.agreement import Agreement, Phrases
from worker.pipeline.points.candidates import Candidate, find_candidates
from worker.pipeline.points.opposites import split_opposites
from worker.pipeline.points.proportion import (
    MAY_APPEAR_SHARE,
    MUST_APPEAR_SHARE,
    main_topics,
    sides,
)
from worker.pipeline.points.subject import Subject
from worker.pipeline.values import OVERALL, Group, KeyPoint, Polarity
from worker.pipeline.words import content_words, is_negated

MAX_KEY_POINTS = 10
_SAME_POINT = 0.78
_SHARED_DETAILS = 0.67
_READABLE = 0.6
_CLEAR_OPINION = 0.6
_WORDING_POWER = 7.0
_SAME_ASPECT = 0.4
_FEW_VOICES = 5
_SHARE_OF_LEAD = 0.45
_STRONG_OPINION = 0.6
_LONE_AGREEMENT = 0.04


def find_key_points(group: Group, subject: Subject, max_words: int) -> tuple[KeyPoint, ...]:
    """The most widely made points first."""
    if not group.opinions:
        return ()
    agreement = Agreement(group)
    candidates = find_candidates(group, subject, agreement, max_words)
    choice = _Choice(group, agreement, candidates)
    readable = [each for each in candidates if _is_fit_to_show(each)]
    if group.aspect == OVERALL:
        # After "Love it", a shopper wants to know what went wrong, and not that someone hated it.
        smaller = sides(group, 0)[1:]
        readable = [each for each in readable if each.details or each.point.polarity not in smaller]
    # What one reviewer says counts in a small group, and not beside what dozens say.
    floor = min(choice.most_voices**0.5 / 3, len(group.reviews) / 50 + 1)
    sound = [each for each in readable if len(each.point.members) >= floor]
    for side in sides(group, MUST_APPEAR_SHARE):
        choice.take(1, _on(side, readable) or _on(side, candidates), needed=True)
    for side in sides(group, MAY_APPEAR_SHARE):
        choice.take(1, _on(side, sound))
    for topic in main_topics(group):
        if all(each.point.topic != topic for each in choice.chosen):
            choice.take(1, [each for each in readable if each.point.topic == topic], needed=True)
    choice.take(MAX_KEY_POINTS, sound)
    choice.take(1 - len(choice.chosen), candidates, needed=True)
    return tuple(sorted((each.point for each in choice.chosen), key=lambda p: -len(p.members)))


class _Choice:
    """Takes one point at a time: the one that adds most to those before it."""

    def __init__(self, group: Group, agreement: Agreement, candidates: Sequence[Candidate]) -> None:
        self.chosen: list[Candidate] = []
        self.most_voices = max((len(each.point.members) for each in candidates), default=1)
        self._group = group
        self._agreement = agreement
        self._said = Phrases()
        self._lead_agreement = 0.0
        self._spent: set[Candidate] = set()

    def take(self, count: int, offered: Sequence[Candidate], *, needed: bool = False) -> None:
        for _ in range(min(count, MAX_KEY_POINTS - len(self.chosen))):
            best = self._best(offered, needed=needed)
            if best is None:
                return
            if not self.chosen:
                self._lead_agreement = self._agreement.of(best.point.quoted, best.wording)
            self.chosen.append(best)
            self._said += best.wording

    def _best(self, offered: Sequence[Candidate], *, needed: bool) -> Candidate | None:
        worths = {each: self._worth(each, needed) for each in offered if each not in self._spent}
        for candidate in sorted(filter(worths.get, worths), key=lambda each: -worths[each]):
            self._spent.add(candidate)
            if not any(_repeats(candidate, other) for other in self.chosen):
                return candidate
        return None

    def _worth(self, candidate: Candidate, needed: bool) -> float:
        quoted = candidate.point.quoted
        shared = self._agreement.of(quoted, candidate.wording, self._said)
        if not needed and shared < self._least_agreement(candidate):
            return 0.0
        # The higher the counts, the more they decide.
        signs = shared * quoted.clarity**0.6
        worth: float = candidate.weight * signs ** (_WORDING_POWER / self.most_voices**0.5)
        if self._group.aspect == OVERALL and quoted.aspects:
            topics = [each.point.topic for each in self.chosen]
            worth *= _SAME_ASPECT ** topics.count(candidate.point.topic)
        return worth

    def _least_agreement(self, candidate: Candidate) -> float:
        """A point that few make has to earn its place by its wording."""
        voices = len(candidate.point.members)
        if voices >= min(_FEW_VOICES, max(2, MAY_APPEAR_SHARE * len(self._group.reviews))):
            return 0.0
        is_idle = voices == 1 and candidate.point.quoted.strength < _STRONG_OPINION
        # Where one sentence says what nearly all say, the rest is mostly a digression.
        return max(_LONE_AGREEMENT * is_idle, _SHARE_OF_LEAD * self._lead_agreement**2)


def _on(side: Polarity, offered: Sequence[Candidate]) -> list[Candidate]:
    return [each for each in offered if each.point.polarity is side]


def _is_fit_to_show(candidate: Candidate) -> bool:
    quoted = candidate.point.quoted
    is_faint = 0 < quoted.strength < _CLEAR_OPINION
    return quoted.clarity >= _READABLE and not (is_faint or candidate.is_copied)


def _repeats(candidate: Candidate, other: Candidate) -> bool:
    one, two = candidate.point, other.point
    if content_words(one.text) == content_words(two.text):
        return True
    if one.polarity is not two.polarity:
        return False
    if not (candidate.details and other.details):
        return candidate.details == other.details
    if (
        is_negated(one.text) != is_negated(two.text)
        or len(split_opposites([one.quoted, two.quoted])) > 1
    ):
        return False
    shared = len(candidate.details & other.details)
    if shared >= _SHARED_DETAILS * min(len(candidate.details), len(other.details)):
        return True
    alike = max(candidate.centre @ other.centre, one.quoted.embedding @ two.quoted.embedding)
    return bool(alike >= _SAME_POINT)
