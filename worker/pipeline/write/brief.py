"""What one summary has to say, and how it is put together from sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from worker.pipeline.points.proportion import by_priority, is_evenly_split
from worker.pipeline.values import OVERALL, Group, KeyPoint, Sentence
from worker.pipeline.verify.sentences import Checked, quotation

_POINTS_ON_AN_ASPECT = 5
_REPORTING = (
    "say|find|appreciate|praise|like|love|compliment|commend|note|mention|report|complain|express"
)
_FOLLOWING_ON = [
    (re.compile(r"^(?:However|Additionally|Also|In addition|On the other hand), "), ""),
    (re.compile(rf"^(?:They|Customers)(?: also)? (?=(?:{_REPORTING})\b)"), "Customers "),
    (re.compile(r"(?i)^(?:others|some customers)(?: also)? "), "Some customers "),
]


@dataclass(frozen=True, kw_only=True, slots=True)
class Brief:
    points: tuple[KeyPoint, ...]
    """The most needed first."""
    required: int
    max_words: int
    evenly_split: bool

    @classmethod
    def of(cls, group: Group, key_points: Sequence[KeyPoint], max_words: int) -> "Brief":
        points, required = by_priority(group, key_points)
        return cls(
            points=tuple(points if group.aspect == OVERALL else points[:_POINTS_ON_AN_ASPECT]),
            required=required,
            max_words=max_words,
            evenly_split=is_evenly_split(group),
        )

    def fits(self) -> bool:
        return sum(_length(point.text) for point in self.points) <= self.max_words

    def evidence(self, max_words: float) -> list[KeyPoint]:
        """A model's input, in an order that ignores counts: moving counts regenerates nothing."""
        chosen: list[KeyPoint] = []
        for point in self.points:
            max_words -= _length(point.text)
            if max_words < 0 and len(chosen) >= self.required:
                break
            chosen.append(point)
        return sorted(chosen, key=lambda each: (not self._leads(each), each.text))

    def compose(
        self, drafted: Sequence[Checked] = (), *, fill: bool = True
    ) -> tuple[Sentence, ...]:
        """Use a model's supported sentences, and quote the points that it left out or got wrong.

        The model chooses among the optional points and may reword any. It cannot drop a required
        point or change the order. Without `fill`, only required points are quoted.
        """
        used = {point for each in drafted for point in each.points}
        required, optional = self.points[: self.required], self.points[self.required :]
        wanted = [*required, *sorted(optional, key=lambda point: point not in used)]
        chosen: dict[KeyPoint, Sentence] = {}
        covered: set[KeyPoint] = set()
        room = self.max_words
        for point in wanted:
            options = [
                (each.sentence, each.points)
                for each in drafted
                if each.sentence and point in each.points and covered.isdisjoint(each.points)
            ]
            # In another voice than the model's, so not if the model has spoken for this side.
            spoken = any(each.polarity is point.polarity for each in used)
            if point not in covered and (
                fill or not used or (point in required and (options or not spoken))
            ):
                options.append((quotation(point), (point,)))
            for sentence, points in options:
                reserved = sum(_length(p.text) for p in required if p not in (*covered, *points))
                if _length(sentence.text) <= room - (reserved if sentence.generated else 0):
                    chosen[point] = sentence
                    covered.update(points)
                    room -= _length(sentence.text)
                    break
        order = sorted(chosen, key=lambda each: (not self._leads(each), self.points.index(each)))
        sentences = [chosen[point] for point in order]
        return (*map(_as_opening, sentences[:1]), *sentences[1:])

    def _leads(self, point: KeyPoint) -> bool:
        return point.polarity is self.points[0].polarity


def _as_opening(sentence: Sentence) -> Sentence:
    """The sentence that a model wrote before this one may have been rejected, or moved."""
    if not sentence.generated:
        return sentence
    text = sentence.text
    for pattern, opening in _FOLLOWING_ON:
        text = pattern.sub(opening, text)
    return sentence if text == sentence.text else replace(sentence, text=text[0].upper() + text[1:])


def _length(text: str) -> int:
    return len(text.split())
