"""Extract, Copycat, cluster, BART."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from worker.pipeline.aspects.assigning import Edits, edited
from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.cache import Workspace
from worker.pipeline.memory import Memory
from worker.pipeline.paper import systems
from worker.pipeline.paper.citing import Evidence
from worker.pipeline.paper.extraction import extract
from worker.pipeline.points.grouping import make_groups
from worker.pipeline.read.opinions import Found
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import Recipe
from worker.pipeline.values import Group, Opinion, Review, Summary


def summarise_as_paper(
    reviews: Sequence[Review],
    found: Found,
    aspects: Sequence[Aspect],
    edits: Edits,
    recipe: Recipe,
    workspace: Workspace,
) -> tuple[list[Opinion], list[Summary]]:
    safety = Safety(recipe.never_quote)
    answers = extract(reviews, [aspect.name for aspect in aspects], safety, workspace)
    opinions = edited(_with_polarity(answers, found.opinions), edits, Memory())
    groups = make_groups(reviews, opinions)
    cited = Evidence(reviews, safety).cite(
        _write(groups, recipe, safety, workspace),
        [frozenset(review.review_id for review in group.reviews) for group in groups],
        workspace,
    )
    return opinions, [
        Summary(group=group, key_points=(), sentences=sentences)
        for group, sentences in zip(groups, cited, strict=True)
    ]


def _with_polarity(answers: Sequence[Opinion], opinions: Sequence[Opinion]) -> list[Opinion]:
    """The tables need one, which the paper lacks: an answer takes that of the opinion it is in."""
    by_review = defaultdict(list)
    for opinion in opinions:
        by_review[opinion.review].append(opinion)

    def sided(answer: Opinion) -> Opinion:
        around = (each for each in by_review[answer.review] if each.span.overlaps(answer.span))
        return replace(answer, polarity=next(around, answer).polarity)

    return list(map(sided, answers))


def _write(
    groups: Sequence[Group], recipe: Recipe, safety: Safety, workspace: Workspace
) -> list[Sequence[str]]:
    """Groups that get no prose stop after the clustering, with the sentences that fit."""
    said = [
        systems.inputs(group.opinions) if len(group.reviews) >= recipe.min_reviews else []
        for group in groups
    ]
    drafts = systems.copycat(said, safety, workspace)
    chosen = [i for i, group in enumerate(groups) if recipe.wants_prose(group.aspect, group.rating)]
    fused = dict(
        zip(chosen, systems.bart([drafts[i] for i in chosen], safety, workspace), strict=True)
    )
    return [
        fused[index].sentences if index in fused else _opening(draft.sentences, recipe.max_words)
        for index, draft in enumerate(drafts)
    ]


def _opening(sentences: Sequence[str], max_words: int) -> Sequence[str]:
    totals = accumulate(len(sentence.split()) for sentence in sentences)
    return sentences[: max(sum(total <= max_words for total in totals), 1)]
