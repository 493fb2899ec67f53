"""The paper's iPad: its authors' ten aspect summaries beside ours, on the same reviews."""

import csv
import json
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean

from worker.evaluation.bench import Bench, Results
from worker.pipeline.aspects.sets import built_in_sets
from worker.pipeline.aspects.terms import is_mentioned
from worker.pipeline.models.roles import Role
from worker.pipeline.score import Rouge, sentiment_score
from worker.pipeline.values import Review

_THEIR_NAMES = {"wifi": "wireless_connection", "speaker": "quality_of_speaker"}


def read_reviews(folder: Path) -> list[Review]:
    """Those that differ in text or rating."""
    with (folder / "b0013frnkg.json").open(encoding="utf-8") as file:
        rows = sorted({(row["review"], row["rating"]) for row in map(json.loads, file)})
    return [
        Review(review_id=str(index), text=text.strip(), rating=rating)
        for index, (text, rating) in enumerate(rows)
    ]


def authors_summaries(folder: Path) -> dict[str, str]:
    """MRCBert's, by our names for the aspects."""
    with (folder / "all_summaries.csv").open(encoding="utf-8", newline="") as file:
        theirs = {
            row["type"].removeprefix("how_is_"): row["summary"]
            for row in csv.DictReader(file)
            if row["summarization_model"] == "copycat+huggingface"
        }
    names = {
        each.name: _THEIR_NAMES.get(each.name, each.name.replace(" ", "_"))
        for each in built_in_sets()["paper"]
    }
    return {ours: theirs[name] for ours, name in names.items() if name in theirs}


def evaluate(folder: Path, bench: Bench) -> Results:
    reviews, theirs = read_reviews(folder), authors_summaries(folder)
    ours = bench.summaries(reviews, aspects="paper")
    aspects = [aspect for aspect in built_in_sets()["paper"] if aspect.name in ours]
    unigrams, bigrams = Rouge(reviews, 1), Rouge(reviews, 2)

    def measures(texts: Mapping[str, str]) -> dict[str, float]:
        stars = bench.workspace(Role.SENTIMENT).models.stars(list(texts.values()))
        groups = [ours[name].group for name in texts]
        pairs = list(zip(texts.values(), groups, strict=True))
        return {
            "name their aspect": fmean(is_mentioned(each, texts[each.name]) for each in aspects),
            "sentiment": fmean(
                sentiment_score(group.mean_rating or 0, predicted)
                for group, predicted in zip(groups, stars, strict=True)
            ),
            "ROUGE-1 precision": fmean(unigrams.mean(text, g.reviews)[0] for text, g in pairs),
            "ROUGE-2 precision": fmean(bigrams.mean(text, g.reviews)[0] for text, g in pairs),
        }

    names = [aspect.name for aspect in aspects]
    return {
        "revsum": measures({name: ours[name].text or "" for name in names}),
        "the paper": measures({name: theirs[name] for name in names}),
    }
