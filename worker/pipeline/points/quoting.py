"""An opinion's words, as a sentence. Only spacing and capitals change, and emoji go."""

import re

from worker.pipeline.words import EMOJI

_EMOJI = re.compile(f"[{EMOJI}]")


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
