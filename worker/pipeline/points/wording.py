"""Word each seed as a plain, impersonal clause. A clause is cached, and shared by all summaries."""

from collections.abc import Sequence

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.models.clauses.card import prompt
from worker.pipeline.models.roles import Role
from worker.pipeline.points.seeds import Seed
from worker.pipeline.recipe import VERSIONS

_CLAUSES_PER_CHUNK = 96


def write_clauses(seeds: Sequence[Seed], workspace: Workspace) -> dict[Seed, str]:
    """Of those that want prose, and in which the writer sees a point."""

    def compute(prompts: Sequence[str]) -> list[bytes]:
        with workspace.stopwatch.timing("write"):
            return [each.replace("\0", "").encode() for each in workspace.models.clauses(prompts)]

    stage = digest(VERSIONS["points"], workspace.models.fingerprint(Role.CLAUSES))
    wanted = [each for each in seeds if each.wants_prose]
    requests = [
        Request(
            key=digest(stage, asked),
            item=asked,
            review_ids=[each.review.review_id for each in seed.sources],
        )
        for seed in wanted
        for asked in [prompt(seed.quoted.polarity, [each.text for each in seed.sources])]
    ]
    written = workspace.stored_or_computed(
        "Wording key points", requests, compute, chunk_cost=_CLAUSES_PER_CHUNK
    )
    return {seed: each.decode() for seed, each in zip(wanted, written, strict=True) if each}
