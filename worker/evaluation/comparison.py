"""The paper's comparison on its iPad: three systems, with and without preprocessing."""

import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Literal

from worker.evaluation.bench import Bench, Results
from worker.evaluation.disk_cache import DiskCache
from worker.evaluation.ipad import authors_summaries, read_reviews
from worker.evaluation.preprocessing import preprocess
from worker.pipeline.aspects.sets import built_in_sets
from worker.pipeline.cache import Workspace
from worker.pipeline.paper import systems
from worker.pipeline.paper.citing import Evidence
from worker.pipeline.paper.extraction import as_opinions, extract
from worker.pipeline.points.grouping import make_groups
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import PROFILE_ROLES
from worker.pipeline.score import score, sentiment_score
from worker.pipeline.summarise import summarise
from worker.pipeline.values import ALL_RATINGS, OVERALL, Group, Review, Span, Summary

Arm = Literal["aspects", "ratings", "raw"]
"""Opinions by aspect; opinions overall and by rating; whole reviews overall and by rating."""

Key = tuple[str, int]
Texts = Mapping[Key, Sequence[str]]
"""The sentences of each aspect's and rating's summary."""

_CONSTANT_STARS = 4
_POSTER = {"Copycat": 0.75, "DistilBART": 0.59, "MRCBert": 0.81}


@dataclass(frozen=True, kw_only=True, slots=True)
class Plan:
    arm: Arm = "aspects"
    sample: int | None = None
    """How many reviews, drawn with a fixed seed. By default all."""
    cache: Path | None = None


def compare(folder: Path, bench: Bench, plan: Plan) -> Results:
    reviews = read_reviews(folder)
    if plan.sample and plan.sample < len(reviews):
        reviews = random.Random(0).sample(reviews, plan.sample)
    theirs = authors_summaries(folder) if plan.arm == "aspects" else {}
    recipe = bench.recipe.model_copy(update={"aspects": "paper"})
    with closing(DiskCache(plan.cache)) as cache:
        roles = (*PROFILE_ROLES["paper"], *PROFILE_ROLES[recipe.profile])
        workspace = replace(bench.workspace(*roles), cache=cache)
        judge = _Judge(reviews, plan.arm, workspace)

        rows: dict[str, Callable[[], Texts]] = {
            f"{system}{suffix}": partial(_write, system, its, plan.arm, workspace)
            for suffix, its in (("", reviews), (", preprocessed", _preprocessed(reviews)))
            for system in ("Copycat", "BART", "MRCBert")
        }
        results = {}
        for done, (name, write) in enumerate(rows.items()):
            bench.progress.product(name, done, len(rows))
            texts, seconds = cache.timed(write)
            results[name] = judge.measures(texts) | {"CPU seconds": seconds}
        ours, seconds = cache.timed(lambda: summarise(reviews, recipe, workspace).summaries)
        by_key = {(each.group.aspect, each.group.rating): each for each in ours}
        texts = {key: [s.text for s in each.sentences] for key, each in by_key.items()}
        support = judge.measures({key: each.claims for key, each in by_key.items()}).get("support")
        results[f"revsum, {recipe.profile}"] = judge.measures(texts) | {
            "support": support or 0,
            "CPU seconds": seconds,
        }
        results["always four stars"] = {"sentiment": judge.constant_sentiment()}
        if theirs:
            texts = {(name, ALL_RATINGS): systems.sentences_of(t) for name, t in theirs.items()}
            results["authors' MRCBert, scored here"] = judge.measures(texts)
            results |= {f"authors' {n}, poster": {"sentiment": s} for n, s in _POSTER.items()}
    return results


def _aspect_names() -> list[str]:
    return [aspect.name for aspect in built_in_sets()["paper"]]


def _preprocessed(reviews: Sequence[Review]) -> list[Review]:
    # "System" is on the list of stop words.
    kept = " ".join(_aspect_names()).split()
    return [replace(review, text=preprocess(review.text, kept)) for review in reviews]


def _whole(reviews: Sequence[Review]) -> list[Group]:
    """The overall and per-rating groups, with each review as one input."""
    said = (as_opinions(each, [(Span(0, len(each.text)), None)], Safety()) for each in reviews)
    return make_groups(reviews, [opinion for its in said for opinion in its])


def _write(system: str, reviews: Sequence[Review], arm: Arm, workspace: Workspace) -> Texts:
    safety = Safety()
    if arm == "raw":
        groups = _whole(reviews)
    else:
        groups = make_groups(reviews, extract(reviews, _aspect_names(), safety, workspace))
    if arm == "aspects":
        groups = [each for each in groups if each.aspect != OVERALL and each.rating == ALL_RATINGS]
    else:
        groups = [each for each in groups if each.aspect == OVERALL]
    said = [systems.inputs(group.opinions) for group in groups]
    if system == "BART":
        documents = list(map(systems.Document.of, said))
    else:
        documents = systems.copycat(said, safety, workspace)
    if system != "Copycat":
        documents = systems.bart(documents, safety, workspace)
    return {(g.aspect, g.rating): d.sentences for g, d in zip(groups, documents, strict=True)}


class _Judge:
    """Scores every system against the same unprocessed reviews."""

    def __init__(self, reviews: Sequence[Review], arm: Arm, workspace: Workspace) -> None:
        self._reviews, self._workspace = reviews, workspace
        self._evidence = Evidence(reviews, Safety())
        self._groups = {(group.aspect, group.rating): group for group in _whole(reviews)}
        if arm == "aspects":
            # The reader never abstains, so in the paper every review is behind every aspect.
            everyone = self._groups[OVERALL, ALL_RATINGS]
            self._groups = {(name, ALL_RATINGS): everyone for name in _aspect_names()}

    def constant_sentiment(self) -> float:
        ratings = (group.mean_rating or 0 for group in self._groups.values())
        return fmean(sentiment_score(rating, _CONSTANT_STARS) for rating in ratings)

    def measures(self, texts: Texts) -> dict[str, float]:
        """Means over the summaries that the system wrote."""
        groups = {key: group for key, group in self._groups.items() if texts.get(key)}
        if not groups:
            return {"summaries": 0}
        cited = self._evidence.cite(
            [texts[key] for key in groups],
            [frozenset(each.review_id for each in group.reviews) for group in groups.values()],
            self._workspace,
        )
        summaries = [
            Summary(group=group, key_points=(), sentences=sentences)
            for group, sentences in zip(groups.values(), cited, strict=True)
        ]
        scores = [s.scores for s in score(summaries, self._reviews, self._workspace) if s.scores]
        return {
            "summaries": len(scores),
            "words": fmean(len(" ".join(texts[key]).split()) for key in groups),
            "sentiment": fmean(each.sentiment_score or 0 for each in scores),
            "R1 precision": fmean(each.rouge1_precision for each in scores),
            "R1 recall": fmean(each.rouge1_recall for each in scores),
            "R2 precision": fmean(each.rouge2_precision for each in scores),
            "R2 recall": fmean(each.rouge2_recall for each in scores),
            "support": fmean(each.support_score for each in scores),
        }
