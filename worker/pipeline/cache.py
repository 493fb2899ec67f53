"""What every stage works with: models, and a cache so that no result is paid for twice."""

import hashlib
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Protocol, TypeVar

from worker.pipeline.memory import Memory
from worker.pipeline.models.roles import Models
from worker.pipeline.progress import Progress, Stopwatch
from worker.pipeline.values import Review

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True, kw_only=True, slots=True)
class CacheEntry:
    key: str
    value: bytes
    review_ids: frozenset[str]
    """The reviews that it was made from. Deleting one of them must remove the entry."""


class Cache(Protocol):
    def get(self, keys: Collection[str]) -> Mapping[str, bytes]: ...

    def put(self, entries: Sequence[CacheEntry], *, more_to_come: bool) -> None:
        """`more_to_come` says that the same step has further chunks to compute."""


class MemoryCache:
    """For running the pipeline with no database."""

    def __init__(self) -> None:
        self.entries: dict[str, CacheEntry] = {}

    def get(self, keys: Collection[str]) -> Mapping[str, bytes]:
        return {key: self.entries[key].value for key in keys if key in self.entries}

    def put(self, entries: Sequence[CacheEntry], *, more_to_come: bool) -> None:
        self.entries.update((entry.key, entry) for entry in entries)


@dataclass(frozen=True, kw_only=True, slots=True)
class Request(Generic[T]):
    """One input to a model. `key` is a digest of all that the result depends on."""

    key: str
    item: T
    review_ids: Collection[str]
    cost: int = 1

    @classmethod
    def of_review(cls, stage: str, review: Review, item: T) -> "Request[T]":
        key = digest(stage, review.text)
        return cls(key=key, item=item, review_ids=[review.review_id], cost=len(review.text))


@dataclass(kw_only=True, eq=False)
class Wanted(Exception):
    """A step stops here, until `together` has put these answers in the cache."""

    kind: Hashable
    """Requests of one kind can be computed together."""
    requests: Sequence[Request[Any]]
    compute: Callable[[Sequence[Any]], Sequence[bytes]]
    workspace: "Workspace"


@dataclass(frozen=True, kw_only=True, slots=True)
class Workspace:
    models: Models
    cache: Cache
    memory: Memory = field(default_factory=Memory)
    progress: Progress = field(default_factory=Progress)
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    has_company: bool = False
    """Other products with its recipe are being summarised alongside."""
    defers: bool = False
    """Raise `Wanted` in place of calling a model."""
    noted_keys: set[str] | None = None

    def stored_or_computed(
        self,
        step: str,
        requests: Sequence[Request[T]],
        compute: Callable[[Sequence[T]], Sequence[bytes]],
        *,
        chunk_cost: int,
    ) -> list[bytes]:
        """Answer each request. New results are stored a chunk at a time, so a run can resume."""
        keys = {request.key for request in requests}
        if self.noted_keys is not None:
            self.noted_keys.update(keys)
        with self.stopwatch.timing("cache"):
            results = dict(self.cache.get(keys))
        missing = list({each.key: each for each in requests if each.key not in results}.values())
        if missing and self.defers:
            self.progress.begin(step, None)
            raise Wanted(
                kind=(step, compute.__qualname__), requests=missing, compute=compute, workspace=self
            )
        if missing:
            self.progress.begin(step, sum(request.cost for request in missing))
        chunks = _chunks(missing, chunk_cost)
        for chunk in chunks:
            values = compute([request.item for request in chunk])
            self.store(chunk, values, more_to_come=chunk is not chunks[-1])
            results.update(zip((request.key for request in chunk), values, strict=True))
        return [results[request.key] for request in requests]

    def store(
        self, requests: Sequence[Request[T]], values: Sequence[bytes], *, more_to_come: bool = False
    ) -> None:
        entries = [
            CacheEntry(key=request.key, value=value, review_ids=frozenset(request.review_ids))
            for request, value in zip(requests, values, strict=True)
        ]
        with self.stopwatch.timing("cache"):
            self.cache.put(entries, more_to_come=more_to_come)
        self.progress.advance(sum(request.cost for request in requests))

    def for_each(
        self,
        name: Hashable,
        items: Sequence[K],
        compute: Callable[[Sequence[K], "Workspace"], Iterable[T]],
    ) -> list[T]:
        """`Memory.for_each`, for work that uses the cache."""
        noting = replace(self, noted_keys=self.memory.cache_keys(name))
        return self.memory.for_each(name, items, lambda new: compute(new, noting))


def digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()


def _chunks(requests: Sequence[Request[T]], limit: int) -> list[list[Request[T]]]:
    chunks: list[list[Request[T]]] = []
    cost = limit
    for request in requests:
        if cost >= limit:
            chunks.append([])
            cost = 0
        chunks[-1].append(request)
        cost += request.cost
    return chunks
