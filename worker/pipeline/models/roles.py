"""What the pipeline asks of its models."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from worker.pipeline.progress import Progress
from worker.pipeline.values import Span, Vectors

TOKENS_PER_WORD = 1.4

Conversation = Sequence[Mapping[str, str]]
"""Messages, each with a `role` and its `content`."""


class Role(StrEnum):
    """Each has a setting, `REVSUM_<ROLE>_MODEL`."""

    EMBEDDING = "embedding"
    READER = "reader"
    POLARITY = "polarity"
    SENTIMENT = "sentiment"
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
class Leaning:
    """What a text implies about one subject."""

    log_odds: float
    """Of praise against complaint."""
    neutral: float
    """The probability that it is neither."""


class Models(Protocol):
    def fingerprint(self, role: Role) -> str:
        """Changes when the role's model does. Loads nothing."""

    def load(self, roles: Collection[Role], progress: Progress) -> None:
        """Make these roles ready, or raise `ModelError`."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector a text."""

    def read(self, questions: Sequence[str], passages: Sequence[str]) -> list[Answer]: ...

    def polarity(self, texts: Sequence[str], subjects: Sequence[str]) -> list[Leaning]: ...

    def stars(self, texts: Sequence[str]) -> list[int]:
        """The most likely rating of each text."""

    def condense(self, texts: Sequence[str], max_words: int) -> list[str]: ...

    def chat(self, conversations: Sequence[Conversation], max_words: int) -> list[str]:
        """The assistant's next message in each."""

    def entailment(self, premises: Sequence[str], claims: Sequence[str]) -> list[float]:
        """The probability that each premise supports its claim."""

    def read_as_paper(self, questions: Sequence[str], passages: Sequence[str]) -> list[Answer]:
        """Like `read`, by a reader that was never taught to abstain."""

    def blend(self, groups: Sequence[Sequence[str]]) -> list[str]:
        """Copycat's one review for each group of texts."""

    def condense_as_paper(self, texts: Sequence[str]) -> list[str]:
        """Like `condense`, with the paper's beams and lengths."""
