"""Word each seed as a plain, impersonal clause. A clause is cached, and shared by all summaries."""

import json
from collections.abc import Sequence

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.models.clauses.card import prompt
from worker.pipeline.models.roles import Clause, Role
from worker.pipeline.points.naming import Naming
from worker.pipeline.points.seeds import Seed
from worker.pipeline.recipe import VERSIONS

_CLAUSES_PER_CHUNK = 96


def write_clauses(
    seeds: Sequence[Seed], naming: Naming, workspace: Workspace
) -> dict[Seed, Clause]:
    """Of those that want prose, and in which the writer sees a point."""

    def compute(prompts: Sequence[str]) -> list[bytes]:
        with workspace.stopwatch.timing("write"):
            clauses = workspace.models.clauses(prompts)
        return [json.dumps([each.text, round(each.confidence, 2)]).encode() for each in clauses]

    stage = digest(VERSIONS["points"], workspace.models.fingerprint(Role.CLAUSES))
    wanted = [each for each in seeds if each.wants_prose]
    requests = [_request(each, naming, stage) for each in wanted]
    written = workspace.stored_or_computed(
        "Wording key points", requests, compute, chunk_cost=_CLAUSES_PER_CHUNK
    )
    pairs = zip(wanted, map(json.loads, written), strict=True)
    return {seed: Clause(text=text, confidence=sure) for seed, (text, sure) in pairs if text}


def _request(seed: Seed, naming: Naming, stage: str) -> Request[str]:
    said = [naming.unnamed(each) for each in seed.sources]
    asked = prompt(seed.quoted.polarity, said, is_plural=naming.is_plural)
    review_ids = [each.review.review_id for each in seed.sources]
    return Request(key=digest(stage, asked), item=asked, review_ids=review_ids)
