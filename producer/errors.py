"""The two ways input goes wrong: a whole file, or one row of it."""


class InputError(Exception):
    """The input cannot be used, and nothing was stored. The message has the cause and way out."""


class UnsettledError(InputError):
    """A file can be read in more than one way. `flags` choose the likeliest."""

    def __init__(self, message: str, flags: tuple[str, ...]) -> None:
        super().__init__(message)
        self.flags = flags


class RowError(ValueError):
    """One row cannot be used. It is rejected, and the other rows still load."""


class CutShortError(Exception):
    """A file cannot be read past some line. The rows before that line still load."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


def quoted(value: object) -> str:
    """Show a value in a message: short, and with nothing that a terminal would act on."""
    text = str(value)
    return repr(text if len(text) <= 40 else f"{text[:40]}...")
