"""`history`, `pin` and `unpin`."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
