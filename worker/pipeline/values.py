"""What the stages pass to each other. Offsets count code points, end exclusive."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from worker.pipeline.alerts.values import Alert
    from worker.pipeline.meaning import Meaning
    from worker.pipeline.table import OpinionTable, Rows

Vectors: TypeAlias = "NDArray[np.float32]"

OVERALL = "overall"
ALL_RATINGS = 0
GENERAL = "general"
"""The topic of a verdict on the whole product."""
SAME_MATTER = 0.5
"""The cosine that the matcher is taught to reach for two claims on one matter."""
_OVERLAP, _CLASH = SAME_MATTER - 0.1, SAME_MATTER + 0.12
"""Leaving a point out costs less than repeating one, and a false split costs most."""
_HAZARD = "!"
_COPY_CHARS = 40


class Polarity(StrEnum):
    POSITIVE = "positive"
    NEGATIVE = "negative"
    NEUTRAL = "neutral"


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Review:
    review_id: str
    text: str
    rating: float | None = None
    created_at: datetime | None = None
    hidden: bool = False
    """Counted, but never quoted or cited."""
    voice: str = field(init=False, repr=False, compare=False)
    """Many people write "Great", but copies of a longer review are one person."""
    stars: int | None = field(init=False, repr=False, compare=False)
    """The rating's group: halves round up."""

    def __post_init__(self) -> None:
        voice = self.text.casefold() if len(self.text) >= _COPY_CHARS else f"\0{self.review_id}"
        object.__setattr__(self, "voice", voice)
        object.__setattr__(self, "stars", None if self.rating is None else int(self.rating + 0.5))


def subject_of(topics: Sequence[str], meaning: "Meaning") -> str:
    """To the reader, "a great alarm clock" is a verdict like any other. The matcher sees more."""
    topic = next(iter(topics), "")
    return "" if topic == GENERAL and meaning.is_definite else topic


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Opinion:
    """One piece of praise or complaint in a review."""

    review: Review
    span: Span
    text: str
    polarity: Polarity
    targets: tuple[str, ...] = ()
    """The words that name what is judged. Many opinions have none."""
    topics: tuple[str, ...] = ()
    """What the reader takes it to be about."""
    aspects: tuple[str, ...] = ()
    """Those of the product's aspects that it is about."""
    strength: float = 1.0
    """The reader's confidence in the polarity, up to 1."""
    clarity: float = 1.0
    """How well it reads on its own, up to 1. At 0 it is never quoted."""
    is_hazard: bool = False
    meaning: "Meaning"
    polish: float = field(init=False, repr=False)
    """Up to 1, for a quote that both the reader and the matcher would print."""
    subject: str = field(init=False, repr=False)
    """What it is chiefly about. Empty if the reader has no name for that."""

    def __post_init__(self) -> None:
        subject = _HAZARD if self.is_hazard else subject_of(self.topics, self.meaning)
        object.__setattr__(self, "subject", subject)
        object.__setattr__(self, "polish", self.clarity * (1 + self.meaning.fitness) / 2)


def first_of_each_voice(opinions: Iterable[Opinion]) -> tuple[Opinion, ...]:
    voices: dict[str, Opinion] = {}
    for opinion in opinions:
        voices.setdefault(opinion.review.voice, opinion)
    return tuple(voices.values())


def citable(opinions: Iterable[Opinion]) -> list[Opinion]:
    return [each for each in opinions if each.clarity]


@dataclass(frozen=True, kw_only=True, eq=False)
class KeyPoint:
    """Something that reviewers agree on."""

    text: str
    """As a sentence."""
    clause: str | None
    """The writer's words, to follow "customers say". With none, `text` quotes the one source."""
    polarity: Polarity
    subject: str
    confidence: float
    """In its wording, up to 1."""
    meaning: "Meaning"
    aspects: frozenset[str] = frozenset()
    sources: tuple[Opinion, ...]
    """The opinions that its words came from."""
    members: tuple[Opinion, ...]
    """One for each review that makes the point."""

    @property
    def content(self) -> Hashable:
        """Equal for a point that a later job has made again. The words settle the meaning."""
        wording = self.text, self.clause, self.polarity, self.subject, self.confidence
        return wording, self.aspects, self.sources, self.members

    @cached_property
    def voices(self) -> frozenset[str]:
        return frozenset([each.review.voice for each in self.members])

    @property
    def merit(self) -> float:
        """Up to 1, for words that are surely fit to publish and say something definite."""
        return self.meaning.fitness * (1 + self.meaning.worth) / 2

    @property
    def weight(self) -> float:
        return len(self.members) * self.merit * self.confidence

    @property
    def is_verdict(self) -> bool:
        """It says that the product is good or bad, and no more. So does "it had to go back"."""
        return self.subject == GENERAL or not (self.subject or self.meaning.is_definite)

    @property
    def is_hazard(self) -> bool:
        return self.subject == _HAZARD

    def overlaps(self, other: "KeyPoint") -> bool:
        """After one of them, the other would be repetitive."""
        return self._on_one_matter(other, _OVERLAP) and self._agreement(other) >= 0

    def clashes(self, other: "KeyPoint") -> bool:
        """They cannot both be stated as facts."""
        return self._on_one_matter(other, _CLASH) and self._agreement(other) < 0

    def _on_one_matter(self, other: "KeyPoint", least: float) -> bool:
        closeness = float(self.meaning.matter @ other.meaning.matter)
        return closeness >= least and not (self.is_verdict or other.is_verdict)

    def _agreement(self, other: "KeyPoint") -> float:
        return float(self.meaning.stance @ other.meaning.stance)


@dataclass(frozen=True, kw_only=True, slots=True)
class Sentence:
    text: str
    points: tuple[KeyPoint, ...] = ()
    sources: tuple[Opinion, ...] = ()
    """The opinions that its words came from."""
    evidence: tuple[Opinion, ...]
    """Those that it cites."""
    review_count: int
    """All that are behind it."""
    generated: bool


@dataclass(frozen=True, kw_only=True, slots=True)
class Scores:
    predicted_stars: int
    sentiment_score: float | None
    rouge1_precision: float
    rouge1_recall: float
    rouge2_precision: float
    rouge2_recall: float
    support_score: float


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Group:
    """The reviews behind one summary, and what they say on its subject."""

    aspect: str
    rating: int
    reviews: tuple[Review, ...]
    opinions: tuple[Opinion, ...]
    table: "OpinionTable"
    """Of all the product's opinions."""
    rows: "Rows"
    """Those of its own in the table."""
    positive_count: int
    negative_count: int
    unread_count: int
    """Those of the reviews that are in another language."""
    voices: Mapping[Polarity, frozenset[str]]
    """Who praises and who complains. Someone may do both."""
    dates: Sequence[datetime]
    """Of the reviews that have one and an opinion, in order."""

    @property
    def mean_rating(self) -> float | None:
        ratings = [review.rating for review in self.reviews if review.rating is not None]
        return sum(ratings) / len(ratings) if ratings else None


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Summary:
    group: Group
    key_points: tuple[KeyPoint, ...]
    sentences: tuple[Sentence, ...]
    rejected: int = 0
    """Generated sentences that the verifier found no support for."""
    scores: Scores | None = None

    @property
    def text(self) -> str | None:
        return " ".join(sentence.text for sentence in self.sentences) or None

    @property
    def claims(self) -> list[str]:
        """What it asserts, as plain sentences. No one review bears out a sentence of several."""
        parts = (part for each in self.sentences for part in each.points or (each,))
        return [each.text for each in parts]

    @property
    def sources(self) -> set[str]:
        """The ids of the reviews that its words came from."""
        return {each.review.review_id for sentence in self.sentences for each in sentence.sources}


@dataclass(frozen=True, kw_only=True, slots=True)
class ProductSummaries:
    opinions: tuple[Opinion, ...]
    summaries: tuple[Summary, ...]
    alerts: tuple["Alert", ...] = ()
    discovered: Mapping[str, Any] | None
    """To be stored, and handed to the product's next job."""
