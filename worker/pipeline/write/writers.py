"""How each profile turns briefs into sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.models.roles import Models, Role
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import VERSIONS, Profile, Recipe
from worker.pipeline.values import Group, KeyPoint, Sentence, Summary
from worker.pipeline.verify.sentences import verify
from worker.pipeline.write.brief import Brief
from worker.pipeline.write.prompting import conversation, request_for


@dataclass(frozen=True, kw_only=True, slots=True)
class Written:
    sentences: tuple[Sentence, ...]
    rejected: int = 0


@dataclass(frozen=True, kw_only=True, slots=True)
class Writer:
    role: Role
    is_needed: Callable[[Brief], bool]
    evidence_per_word: float
    """How much longer than the summary the model's input may be."""
    prompt: Callable[[Brief, Sequence[KeyPoint]], str]
    generate: Callable[[Models, Sequence[str], int], list[str]]
    fills_with_quotes: bool
    drafts_per_chunk: int

    def write(self, briefs: Sequence[Brief], safety: Safety, workspace: Workspace) -> list[Written]:
        """Generates for all briefs together. They share one length."""
        if not briefs:
            return []
        max_words, model = briefs[0].max_words, workspace.models.fingerprint(self.role)
        evidence = [brief.evidence(max_words * self.evidence_per_word) for brief in briefs]
        requests = [
            Request(
                key=digest(self.role, VERSIONS["write"], model, str(max_words), prompt),
                item=prompt,
                review_ids=[point.quoted.review.review_id for point in points],
            )
            for brief, points in zip(briefs, evidence, strict=True)
            for prompt in [self.prompt(brief, points)]
        ]

        def compute(prompts: Sequence[str]) -> list[bytes]:
            with workspace.stopwatch.timing("write"):
                drafts = self.generate(workspace.models, prompts, max_words)
            return [draft.replace("\0", "").encode(errors="ignore") for draft in drafts]

        drafts = workspace.stored_or_computed(
            "Writing summaries", requests, compute, chunk_cost=self.drafts_per_chunk
        )
        checked = verify([draft.decode() for draft in drafts], evidence, safety, workspace)
        return [
            Written(
                sentences=brief.compose(its, fill=self.fills_with_quotes),
                rejected=sum(each.sentence is None for each in its),
            )
            for brief, its in zip(briefs, checked, strict=True)
        ]


WRITERS: dict[Profile, Writer | None] = {
    "fast": None,
    "fused": Writer(
        role=Role.WRITER,
        is_needed=lambda brief: not brief.fits(),
        evidence_per_word=1.5,
        prompt=lambda _, points: " ".join(point.text for point in points),
        generate=lambda models, prompts, max_words: models.condense(prompts, max_words),
        fills_with_quotes=True,
        drafts_per_chunk=16,
    ),
    "fluent": Writer(
        role=Role.CHAT,
        is_needed=lambda brief: bool(brief.points),
        evidence_per_word=0.75,
        prompt=lambda brief, points: request_for(points, evenly_split=brief.evenly_split),
        generate=lambda models, prompts, max_words: models.chat(
            [conversation(each) for each in prompts], max_words
        ),
        fills_with_quotes=False,
        drafts_per_chunk=16,
    ),
}


def write(
    groups: Sequence[Group],
    key_points: Sequence[tuple[KeyPoint, ...]],
    recipe: Recipe,
    workspace: Workspace,
) -> list[Summary]:
    """Groups that get no prose are quoted."""
    briefs = [Brief.of(*pair, recipe.max_words) for pair in zip(groups, key_points, strict=True)]
    prose: dict[int, Written] = {}
    if writer := WRITERS[recipe.profile]:
        chosen = [
            index
            for index, group in enumerate(groups)
            if recipe.wants_prose(group.aspect, group.rating) and writer.is_needed(briefs[index])
        ]
        safety = Safety(recipe.never_quote)
        written = writer.write([briefs[index] for index in chosen], safety, workspace)
        prose = dict(zip(chosen, written, strict=True))
    texts = (prose.get(i) or Written(sentences=brief.compose()) for i, brief in enumerate(briefs))
    return [
        Summary(group=group, key_points=points, sentences=text.sentences, rejected=text.rejected)
        for group, points, text in zip(groups, key_points, texts, strict=True)
    ]
