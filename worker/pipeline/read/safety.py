"""Words that must never reach a summary or a key point."""

import re
from collections.abc import Sequence
from functools import lru_cache

from worker.pipeline.values import Review, Span

_CONTACT = re.compile(
    r"""(?ix)
      (?:https?://|www\.)\S+
    | (?<![\w.+-])[\w.+-]+\s?(?:@|[\[(]at[\])])\s?[\w-]+(?:\s?(?:\.|[\[(]dot[\])])\s?[a-z]{2,})*
    | (?<![\w.-])[\w.-]+(?:\.|\sdot\s)(?:com|net|org|info|biz|io|co|ly|uk|ru|cn|de|xyz|shop)\b\S*
    | (?<![\w.-])[\w.-]+\.[a-z]{2,6}/\w\S*
    | (?<![\w$.,])\+?\(?\d(?:[\s().-]{0,2}\d){6,}
    | (?<!\w)@\w{3,}
    """
)
_MARKUP = re.compile(r"[<>{}\[\]\\^]+")
# Text that speaks to a model, and not to shoppers.
_STEERING = re.compile(
    r"""(?ix)\b(?:
        (?:ignore|disregard|forget|override)\s(?:\w+\s){0,4}
        (?:instructions?|prompts?|rules|above|reviews)
      | system\s(?:prompt|message) | (?:language|ai)\smodel | chatgpt | llm | summari[sz]er
      | (?:your|the|this)\ssummary\s(?:must|should) | in\s(?:your|the)\s(?:summary|output)
      | you\smust\s(?:say|write|state|output|tell|reply|respond) | new\sinstructions?
      | (?:system|assistant|instruction)\s?:(?=\s)
    )(?:(?![.!?]\s)[^\n]){0,300}"""
)
# The full patterns are slow, and run on every review at every update.
_STEERING_HINTS = """ignore disregard forget override system model chatgpt llm summar output must
    instruction assistant""".split()
_ADDRESS_HINT = re.compile(r"(?i)@|\d{3}|\d[\s().-]{1,2}\d|\w\.\w|[\[(]at|\sdot\s|//")
_WORD = re.compile(r"[^\W_]+")


class Safety:
    def __init__(self, never_quote: Sequence[str] = ()) -> None:
        """A phrase matches in any case, and wherever spaces or punctuation fall within it."""
        self.never_quote = tuple(never_quote)
        self._banned, self._beginnings = _index(self.never_quote)

    def quotable(self, review: Review, spans: Sequence[Span]) -> list[bool]:
        if review.hidden or not spans:
            return [False] * len(spans)
        # The whole review is searched, since a span may hold only half of an address.
        marked = bytearray(len(review.text))
        for start, end in self.forbidden_spans(review.text):
            marked[start:end] = b"\1" * (end - start)
        return [marked.find(1, *span) < 0 for span in spans]

    def forbidden_spans(self, text: str) -> list[Span]:
        folded = text.casefold()
        patterns = (
            _MARKUP,
            _STEERING if any(hint in folded for hint in _STEERING_HINTS) else None,
            _CONTACT if _ADDRESS_HINT.search(text) else None,
        )
        found = [Span(*match.span()) for each in patterns if each for match in each.finditer(text)]
        return found + (self._banned_spans(text) if self._banned else [])

    def _banned_spans(self, text: str) -> list[Span]:
        """Runs of words that spell a phrase. The time does not grow with the list."""
        words, found = list(_WORD.finditer(text)), []
        for first, word in enumerate(words):
            spelt, last = word[0].casefold(), first
            while spelt in self._beginnings:
                if spelt in self._banned:
                    found.append(Span(word.start(), words[last].end()))
                if (last := last + 1) == len(words):
                    break
                spelt += words[last][0].casefold()
        return found


@lru_cache(maxsize=8)
def _index(phrases: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str]]:
    """The phrases as bare letters and digits, and every beginning of those."""
    bare = frozenset("".join(_WORD.findall(each)).casefold() for each in phrases) - {""}
    return bare, frozenset(each[:end] for each in bare for end in range(1, len(each) + 1))
