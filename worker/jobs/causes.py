"""Describe a failure for storing and logging, without any review's words."""

import re
import traceback
from collections.abc import Iterable

_MESSAGE_CHARS = 500
_QUOTED = re.compile(r"'([^']{4,})'|\"([^\"]{4,})\"")
_RUN_OF_WORDS = 3
_PASSWORD = re.compile(r"(://[^\s:/@]*:)\S+(?=@)|(password=)[^\s&]+")


def describe(error: BaseException, review_texts: Iterable[str]) -> tuple[str, str]:
    """A one-line cause and a traceback. Takedowns do not search these, so they quote nothing."""
    # Before it is cut: half a URL no longer looks like one.
    message = without_passwords(str(error))[:_MESSAGE_CHARS]
    message = "".join(each if each.isprintable() else " " for each in message)
    cause = f"{type(error).__name__}: {_masked(message, review_texts)}".removesuffix(": ")
    frames = "".join(traceback.format_tb(error.__traceback__))
    return cause, f"Traceback (most recent call last):\n{frames}{cause}"


def without_passwords(text: str) -> str:
    return _PASSWORD.sub(r"\1\2***", text)


def _masked(message: str, review_texts: Iterable[str]) -> str:
    texts = {_spaced(text) for text in review_texts}
    everything = "\n".join(texts)
    # A message may hold a text's repr, in which a line break is a backslash and a letter.
    message = re.sub(r"\\[nrt]", " ", message)
    message = _QUOTED.sub(
        lambda quoted: "…" if _spaced(quoted[0]) in everything else quoted[0], message
    )
    words = list(re.finditer(r"\w+", message))
    masked = list(message)
    for size in range(1, _RUN_OF_WORDS + 1):
        for first, last in zip(words, words[size - 1 :], strict=False):
            run = _spaced(message[first.start() : last.end()])
            if run in (everything if size == _RUN_OF_WORDS else texts):
                masked[first.start() : last.end()] = "…" * (last.end() - first.start())
    return re.sub(r"…[…\s]*…", "…", "".join(masked))


def _spaced(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", text.casefold())) + " "
