"""Public sets come as lists of words. The reader takes text as a person would type it."""

import re
from collections.abc import Sequence

from worker.pipeline.values import Span

_ENDINGS = "(?:s|t|m|d|ll|re|ve)"
_CLINGS = re.compile(rf"(?i)[.,!?;:)%].*|n't|'{_ENDINGS}")


def typed(words: Sequence[str]) -> tuple[str, list[Span]]:
    """The text, and where each word is in it."""
    text, spans = "", []
    for index, word in enumerate(words):
        before, after = words[index - 1] if index else "(", "".join(words[index + 1 : index + 2])
        is_contraction = (word == "'" and re.fullmatch(_ENDINGS, after)) or (
            before == "'" and re.fullmatch(_ENDINGS, word)
        )
        if not (_CLINGS.fullmatch(word) or before in ("(", "$") or is_contraction):
            text += " "
        spans.append(Span(len(text), len(text) + len(word)))
        text += word
    return text, spans
