"""Summaries of product reviews, per aspect and star rating, with the evidence for each sentence.

The names in `revsum.public` are the whole public API. They load at first use, so that the command
can set the garbage collector before it imports anything large.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from revsum.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        # Submodules are looked for here before they are imported.
        if name == "__all__" or name[:1].isupper():
            public = import_module("revsum.public")
            if name in (*public.__all__, "__all__"):
                return getattr(public, name)
        raise AttributeError(f"module 'revsum' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__getattr__("__all__")]
