"""What a product's last job worked out, so that the next one repeats only what has changed.

Only results of pure functions are kept, by their arguments, so a job gives the same with or
without it. An opinion is known by its identity: that of an unchanged review is recalled too.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar, TypeVarTuple

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
Arguments = TypeVarTuple("Arguments")


class Memory:
    def __init__(self) -> None:
        self._earlier: dict[Hashable, Any] = {}
        self._latest: dict[Hashable, Any] = {}

    def begin_job(self) -> None:
        """Forget what the last job did not use."""
        self._earlier, self._latest = self._latest, {}

    def end_job(self) -> None:
        self._earlier = {}

    def recall(self, function: Callable[[*Arguments], V], *arguments: *Arguments) -> V:
        """The arguments must be hashable, and nobody may change the result."""
        return self.kept((function, arguments), lambda: function(*arguments))

    def revise(
        self, name: Hashable, function: Callable[[*Arguments, "Memory"], V], *arguments: *Arguments
    ) -> V:
        """`recall`, for work with parts. They stay in a memory of its own until it is next done."""
        own = self.kept((function, name), Memory)

        def work() -> V:
            own.begin_job()
            value = function(*arguments, own)
            own.end_job()
            return value

        return self.kept((function, name, arguments), work)

    def for_each(
        self, name: Hashable, items: Sequence[K], compute: Callable[[Sequence[K]], Iterable[V]]
    ) -> list[V]:
        """A result for each item. `name` holds all else that they depend on."""
        known: dict[K, V] = self.kept((name, dict), dict)
        if new := [each for each in items if each not in known]:
            known.update(zip(new, list(compute(new)), strict=True))
        results = list(map(known.__getitem__, items))
        if len(known) > len(items):
            self.keep((name, dict), dict(zip(items, results, strict=True)))
        return results

    def cache_keys(self, name: Hashable) -> set[str]:
        """To be added to: the cached results that went into those of `name`."""
        keys: set[str] = self.kept((name, _Keys), _Keys)
        return keys

    def all_cache_keys(self) -> set[str]:
        """The next job may be another worker's, which needs them."""
        return set().union(*(each for each in self._latest.values() if isinstance(each, _Keys)))

    def kept(self, key: Hashable, make: Callable[[], V]) -> V:
        value: V = self._latest.get(key, _MISSING)
        if value is _MISSING:
            value = self._earlier.get(key, _MISSING)
            return self.keep(key, make() if value is _MISSING else value)
        return value

    def keep(self, key: Hashable, value: V) -> V:
        self._latest[key] = value
        return value


class _Keys(set[str]):
    pass


_MISSING: Any = object()
