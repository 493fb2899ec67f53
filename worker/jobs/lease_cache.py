"""The pipeline's cache, and the points at which a long job can stop without losing work."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence

from db.lease import Lease
from db.snapshot import Snapshot
from worker.pipeline.cache import CacheEntry

_SAVE_SECONDS = 10
_LOADED_WHOLE = 1000
"""So few results are read in one go."""


class MakeWay(Exception):
    """The job stops here, and a later one resumes from the cache."""


class LeaseCache:
    """The pipeline's cache, in the product's rows of the cache table.

    A short job's results wait in `unsaved`, to be stored along with what it publishes.
    """

    def __init__(
        self, lease: Lease, snapshot: Snapshot, should_make_way: Callable[[], bool]
    ) -> None:
        self.used_keys: set[str] = set()
        self.unsaved: list[CacheEntry] = []
        self._lease = lease
        self._snapshot = snapshot
        self._should_make_way = should_make_way
        self._saved_at = time.monotonic()
        self._unread = set(snapshot.cache_keys)
        self._values: dict[str, bytes] = {}

    def get(self, keys: Collection[str]) -> Mapping[str, bytes]:
        self.used_keys.update(keys)
        wanted, found = self._unread.intersection(keys), {}
        if len(self._unread) > _LOADED_WHOLE:
            found = self._lease.cached(wanted) if wanted else {}
        elif wanted:
            self._values |= self._lease.cached(self._unread)
            self._unread.clear()
        return found | {key: self._values[key] for key in keys if key in self._values}

    def put(self, entries: Sequence[CacheEntry], *, more_to_come: bool) -> None:
        self.unsaved += entries
        if more_to_come:
            self._unread.update(each.key for each in entries)
        else:
            self._values.update((each.key, each.value) for each in entries)
        if more_to_come or time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self.save()
        # Only in the middle of a long step: a product that keeps changing must still finish.
        if more_to_come and self._should_make_way():
            raise MakeWay

    def save(self) -> None:
        if self.unsaved:
            self._lease.store(self._snapshot, self.unsaved)
        self.unsaved, self._saved_at = [], time.monotonic()
