"""Words that must never reach a summary or a key point."""

import re
from collections.abc import Sequence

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
_MARKUP = re.compile(r"[<>{}\[\]\\^]")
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


class Safety:
    def __init__(self, never_quote: Sequence[str] = ()) -> None:
        """A phrase matches in any case and with any spacing or punctuation between its words."""
        phrases = (r"[\W_]*".join(map(re.escape, each.split())) for each in never_quote)
        self._banned = (
            re.compile(rf"(?i)(?<!\w)(?:{'|'.join(phrases)})(?!\w)") if never_quote else None
        )

    def unquotable(self, review: Review) -> list[Span]:
        return [Span(0, len(review.text))] if review.hidden else self.forbidden_spans(review.text)

    def forbidden_spans(self, text: str) -> list[Span]:
        """Search a whole review, since one of its clauses may hold only half of an address."""
        folded = text.casefold()
        patterns = (
            _MARKUP,
            _STEERING if any(hint in folded for hint in _STEERING_HINTS) else None,
            self._banned,
            _CONTACT if _ADDRESS_HINT.search(text) else None,
        )
        return [Span(*match.span()) for each in patterns if each for match in each.finditer(text)]
