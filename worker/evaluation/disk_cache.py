"""Model results in a file, with what each cost, so that a long evaluation can resume."""

import sqlite3
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from worker.pipeline.cache import CacheEntry
from worker.pipeline.errors import RecipeError

T = TypeVar("T")


class DiskCache:
    def __init__(self, path: Path | None) -> None:
        """With no path, results last as long as the process."""
        try:
            self._file = sqlite3.connect(path or ":memory:")
            self._file.execute(
                "CREATE TABLE IF NOT EXISTS model_results (key TEXT PRIMARY KEY, value, seconds)"
            )
        except sqlite3.Error as error:
            raise RecipeError(
                f"Cannot use {path} as a cache: {error}. Name another file."
            ) from None
        self._saved_seconds: dict[str, float] = {}
        self._idle_since = time.process_time()

    def timed(self, work: Callable[[], T]) -> tuple[T, float]:
        """Its result, and the processor seconds that it takes from an empty cache."""
        self._saved_seconds, started = {}, time.process_time()
        result = work()
        return result, time.process_time() - started + sum(self._saved_seconds.values())

    def get(self, keys: Collection[str]) -> Mapping[str, bytes]:
        found = {}
        for key in keys:
            query = "SELECT value, seconds FROM model_results WHERE key = ?"
            for value, seconds in self._file.execute(query, [key]):
                found[key] = value
                self._saved_seconds.setdefault(key, seconds)
        self._idle_since = time.process_time()
        return found

    def put(self, entries: Sequence[CacheEntry], *, more_to_come: bool) -> None:
        seconds = (time.process_time() - self._idle_since) / len(entries)
        with self._file:
            rows = [(entry.key, entry.value, seconds) for entry in entries]
            self._file.executemany("INSERT OR REPLACE INTO model_results VALUES (?, ?, ?)", rows)
        self._saved_seconds.update((entry.key, 0) for entry in entries)
        self._idle_since = time.process_time()

    def close(self) -> None:
        self._file.close()
