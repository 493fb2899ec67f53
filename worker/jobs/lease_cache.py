"""The pipeline's cache, and the points at which a long job can stop without losing work."""

from collections.abc import Callable, Collection, Mapping, Sequence

from db.lease import Lease
from db.snapshot import Snapshot
from worker.pipeline.cache import CacheEntry


class MakeWay(Exception):
    """The job stops here, and a later one resumes from the cache."""


class LeaseCache:
    """The pipeline's cache, in the product's rows of the cache table."""

    def __init__(
        self, lease: Lease, snapshot: Snapshot, should_make_way: Callable[[], bool]
    ) -> None:
        self.used_keys: set[str] = set()
        self._lease = lease
        self._snapshot = snapshot
        self._should_make_way = should_make_way

    def get(self, keys: Collection[str]) -> Mapping[str, bytes]:
        self.used_keys.update(keys)
        return self._lease.cached(keys) if keys else {}

    def put(self, entries: Sequence[CacheEntry], *, more_to_come: bool) -> None:
        self._lease.store(self._snapshot, entries)
        # Only in the middle of a long step: a product that keeps changing must still finish.
        if more_to_come and self._should_make_way():
            raise MakeWay
