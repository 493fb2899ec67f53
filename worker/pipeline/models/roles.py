"""What the pipeline asks of its models."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple, Protocol

from worker.pipeline.progress import Progress
from worker.pipeline.values import Polarity, Span, Vectors

if TYPE_CHECKING:
    from worker.pipeline.meaning import Meaning

TOKENS_PER_WORD = 1.4

Conversation = Sequence[Mapping[str, str]]
"""Messages, each with a `role` and its `content`."""


class Role(StrEnum):
    """Each has a setting, `REVSUM_<ROLE>_MODEL`."""

    EMBEDDING = "embedding"
    OPINIONS = "opinions"
    MATCHER = "matcher"
    RANKER = "ranker"
    READER = "reader"
    SENTIMENT = "sentiment"
    CLAUSES = "clauses"
    WRITER = "writer"
    CHAT = "chat"
    VERIFIER = "verifier"
    PAPER_READER = "paper_reader"
    COPYCAT = "copycat"


@dataclass(frozen=True, kw_only=True, slots=True)
class Answer:
    """The reader's best span, whether or not it would rather abstain."""

    span: Span
    margin: float
    """The span's log-odds against "no answer"."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Mark:
    """The place of one opinion in a text, and what the reader makes of it."""

    span: Span
    polarity: Polarity
    targets: tuple[Span, ...] = ()
    """The words that name what is judged, if any do."""
    topics: tuple[str, ...] = ()
    """What it is about, of the topics that the reader was taught."""
    strength: float = 1.0
    """The reader's confidence in the polarity, up to 1."""
    clarity: float = 1.0
    """How well it reads on its own, up to 1."""
    is_hazard: bool = False


@dataclass(frozen=True, kw_only=True, slots=True)
class Reading:
    marks: tuple[Mark, ...]
    is_foreign: bool = False
    """The text is not in English, and so has no marks."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Clause:
    text: str
    """Empty if the opinions share no point."""
    confidence: float
    """The writer's mean probability for a piece of it."""


class Placement(NamedTuple):
    device: str
    precision: str


class Models(Protocol):
    @property
    def placement(self) -> Placement: ...

    def fingerprint(self, role: Role) -> str:
        """Changes when the role's model does. Loads nothing."""

    def load(self, roles: Collection[Role], progress: Progress) -> None:
        """Make these roles ready, or raise `ModelError`."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector a text."""

    def opinions(self, texts: Sequence[str], stars: Sequence[int | None]) -> list[Reading]:
        """What each review says. Its stars are context."""

    def meanings(self, texts: Sequence[str]) -> list["Meaning"]:
        """Of opinions and of claims alike."""

    def stars(self, texts: Sequence[str]) -> list[int]:
        """The most likely rating of each text."""

    def clauses(self, prompts: Sequence[str]) -> list[Clause]:
        """The point that each prompt's opinions share."""

    def condense(self, texts: Sequence[str], max_words: int) -> list[str]:
        """BART's summary of each text, as a baseline."""

    def chat(self, conversations: Sequence[Conversation], max_words: int) -> list[str]:
        """The assistant's next message in each."""

    def entailment(self, premises: Sequence[str], claims: Sequence[str]) -> list[float]:
        """The probability that each premise supports its claim."""

    def inferences(self, premises: Sequence[str], claims: Sequence[str]) -> list[str]:
        """The likeliest of `entailment`, `neutral` and `contradiction`, for each pair."""

    def relevance(self, question: str, passages: Sequence[str]) -> list[float]:
        """The log-odds that each passage bears on the question."""

    def answers(self, questions: Sequence[str], passages: Sequence[str]) -> list[Answer]:
        """The words of each passage that answer its question."""

    def read_as_paper(self, questions: Sequence[str], passages: Sequence[str]) -> list[Answer]:
        """Like `answers`, by the paper's own model."""

    def blend(self, groups: Sequence[Sequence[str]]) -> list[str]:
        """Copycat's one review for each group of texts."""

    def condense_as_paper(self, texts: Sequence[str]) -> list[str]:
        """Like `condense`, with the paper's beams and lengths."""
