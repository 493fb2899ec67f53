"""An opinion's words, as a sentence. Only spacing and capitals change."""

import re


def quote(text: str) -> str:
    text = " ".join(text.split())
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
