"""A review as the network sees it: words, their pieces, and the layout that tokenizers drop."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from worker.pipeline.values import Span

WINDOW_PIECES = 192
CONTEXT_PIECES = 24
"""A window sees this far beyond the words that it answers for."""
SHAPES = 13
"""Four cases after each of three gaps, and none."""

_MOST_PIECES = 6
# A capital may start a word where a line break was lost. A run of one symbol is one word.
_WORD = re.compile(
    r"[^\W_]+?(?:(?<=[a-z]{2})(?=[A-Z])|(?![^\W_]))"
    r"|(\S)(?:\1|[\ufe0f\u200d\U0001f3fb-\U0001f3ff])*+"
)


@dataclass(frozen=True, kw_only=True, slots=True)
class Window:
    pieces: Sequence[int]
    shapes: Sequence[int]
    first_word: int
    positions: Sequence[int]
    """Where in `pieces` each word that this window answers for starts, from `first_word` on."""


def split_words(text: str) -> list[Span]:
    return [Span(*match.span()) for match in _WORD.finditer(text)]


class Windower:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._pieces = lru_cache(maxsize=1 << 16)(self._pieces_of)

    def windows(self, text: str, words: Sequence[Span]) -> list[Window]:
        """Overlapping, so that each word is answered for once and with its surroundings."""
        pieces: list[int] = []
        shapes: list[int] = []
        starts, end = [], 0
        for span in words:
            word = span.of(text)
            its = self._pieces(word if word.isalnum() else word[0])
            starts.append(len(pieces))
            pieces += its
            shapes += [_shape(word, text[end : span.start] if end else "\n"), *[0] * (len(its) - 1)]
            end = span.end

        windows, first = [], 0
        while first < len(words):
            left = max(min(starts[first] - CONTEXT_PIECES, len(pieces) - WINDOW_PIECES // 2), 0)
            right = left + WINDOW_PIECES
            limit = right if right >= len(pieces) else right - CONTEXT_PIECES
            own = [start for start in starts[first : first + WINDOW_PIECES] if start < limit]
            windows.append(
                Window(
                    pieces=[
                        self._tokenizer.cls_token_id,
                        *pieces[left:right],
                        self._tokenizer.sep_token_id,
                    ],
                    shapes=[0, *shapes[left:right], 0],
                    first_word=first,
                    positions=[start - left + 1 for start in own],
                )
            )
            first += len(own)
        return windows

    def _pieces_of(self, word: str) -> list[int]:
        """The vocabulary has no emoji or ticks, so those go by their names: "thumbs down sign"."""
        unknown = [self._tokenizer.unk_token_id]
        pieces = self._encode(word)
        if pieces == unknown and not word.isalnum():
            pieces = self._encode(unicodedata.name(word, "").lower())
        return pieces[:_MOST_PIECES] or unknown

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))


def _shape(word: str, gap: str) -> int:
    if not word[0].isalpha():
        case = 0
    else:
        case = 1 + word[0].isupper() + (len(word) > 1 and word.isupper())
    return 1 + case + 4 * (bool(gap) + ("\n" in gap))
