"""An opinion's words, as a sentence. Only spacing and capitals change, and emoji go."""

import re

_EMOJI = re.compile("[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d]")


def quote(text: str) -> str:
    text = " ".join(_EMOJI.sub(" ", text).split())
    text = re.sub(r" ?(['’]) (?=(?:s|t|m|d|ll|re|ve)\b)", r"\1", text)
    text = re.sub(r" (?=[,;:!?%)]|\.(?!\d))|(?<=\() ", "", text).strip(" ,.!?;:-")
    if text.count("(") != text.count(")"):
        text = text.strip("()")
    if text.isupper():
        text = text.lower()
    text = re.sub(r"\bi\b(?![.-])", "I", text)
    if not text[1:2].isupper():
        text = text[:1].upper() + text[1:]
    return f"{text}."
