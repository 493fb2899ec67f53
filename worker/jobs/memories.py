"""What a worker remembers of the larger products that it summarised last."""

from worker.pipeline.memory import Memory

_LEAST_REVIEWS = 200
"""A smaller product is worked out from its cached results about as quickly."""


class Memories:
    def __init__(self, most_reviews: int) -> None:
        self._most_reviews = most_reviews
        self._kept: dict[str, tuple[str, int, Memory]] = {}

    def take(self, product_id: str, fingerprint: str) -> Memory:
        """A job that does not finish gives none back, so nothing half made is used again."""
        made_by, _, memory = self._kept.pop(product_id, ("", 0, Memory()))
        memory = memory if made_by == fingerprint else Memory()
        memory.begin_job()
        return memory

    def give_back(self, product_id: str, fingerprint: str, reviews: int, memory: Memory) -> None:
        if not _LEAST_REVIEWS <= reviews <= self._most_reviews:
            return
        memory.end_job()
        self._kept[product_id] = fingerprint, reviews, memory
        while sum(size for _, size, _ in self._kept.values()) > self._most_reviews:
            del self._kept[next(iter(self._kept))]
