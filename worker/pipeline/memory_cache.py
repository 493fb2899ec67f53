"""A cache for running the pipeline with no database."""

from collections.abc import Collection, Mapping, Sequence

from worker.pipeline.cache import CacheEntry


class MemoryCache:
    def __init__(self) -> None:
        self.entries: dict[str, CacheEntry] = {}

    def get(self, keys: Collection[str]) -> Mapping[str, bytes]:
        return {key: self.entries[key].value for key in keys if key in self.entries}

    def put(self, entries: Sequence[CacheEntry], *, more_to_come: bool) -> None:
        self.entries.update((entry.key, entry) for entry in entries)
