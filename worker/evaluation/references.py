"""Amazon gold, FewSum and Opinosis: the overall summary against summaries that people wrote."""

import csv
import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from rouge_score.rouge_scorer import RougeScorer
from sentencex import segment

from worker.evaluation.bench import Bench, Results
from worker.evaluation.support import supported_share
from worker.pipeline.models.roles import Role
from worker.pipeline.values import Summary

_OPINOSIS_WORDS = 25
_ROUGE = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L"}


@dataclass(frozen=True, kw_only=True, slots=True)
class Case:
    name: str
    reviews: Sequence[str]
    references: Sequence[str]
    ratings: Sequence[float] = ()


def evaluate_amazon(folder: Path, bench: Bench) -> Results:
    cases = _products(folder / "dev.csv", "prod_id")
    copycat = json.loads((folder / "copycat-outputs.json").read_text("utf-8"))
    published = [copycat[case.name] for case in cases]
    results, summaries = _compare(cases, bench, bench.recipe.max_words, {"Copycat": published})
    reviews = [case.reviews for case in cases]
    claims = [" ".join(each.claims) for each in summaries]
    results["revsum"]["supported"] = supported_share(claims, reviews, bench)
    results["Copycat"]["supported"] = supported_share(published, reviews, bench)
    return results


def evaluate_fewsum(folder: Path, bench: Bench) -> Results:
    """The same products, with their stars, and summaries in the third person."""
    return _compare(_products(folder / "dev.tsv", "group_id"), bench, bench.recipe.max_words, {})[0]


def evaluate_opinosis(folder: Path, bench: Bench) -> Results:
    cases = []
    for topic in sorted((folder / "topics").iterdir()):
        name = topic.name.removesuffix(".txt.data")
        references = sorted((folder / "summaries-gold" / name).iterdir())
        cases.append(
            Case(
                name=name,
                reviews=[line for line in topic.read_text("cp1252").splitlines() if line.strip()],
                references=[each.read_text("cp1252") for each in references],
            )
        )
    return _compare(cases, bench, _OPINOSIS_WORDS, {})[0]


def rouge(texts: Sequence[str], cases: Sequence[Case]) -> dict[str, float]:
    """F1 with stemming, averaged over references and then over products."""
    scorer = RougeScorer(list(_ROUGE), use_stemmer=True)
    scored = [
        [scorer.score(reference, text) for reference in case.references]
        for text, case in zip(texts, cases, strict=True)
    ]
    return {
        name: 100 * fmean(fmean(each[kind].fmeasure for each in case) for case in scored)
        for kind, name in _ROUGE.items()
    }


def sentence_shares(summaries: Sequence[Summary]) -> dict[str, float]:
    """Of all sentences, published or not. Always quoting would score perfect support."""
    published = [sentence.generated for summary in summaries for sentence in summary.sentences]
    rejected = sum(summary.rejected for summary in summaries)
    total = max(len(published) + rejected, 1)
    return {
        "generated": published.count(True) / total,
        "quoted": published.count(False) / total,
        "rejected": rejected / total,
    }


def _products(file: Path, id_column: str) -> list[Case]:
    with file.open(encoding="utf-8", newline="") as opened:
        return [
            Case(
                name=row[id_column],
                reviews=[row[f"rev{number}"] for number in range(1, 9)],
                references=[row[f"summ{number}"] for number in range(1, 4)],
                ratings=[float(row[name]) for name in row if name.startswith("rating")],
            )
            for row in csv.DictReader(opened, delimiter="\t")
        ]


def _compare(
    cases: Sequence[Case], bench: Bench, max_words: int, others: Mapping[str, Sequence[str]]
) -> tuple[dict[str, dict[str, float]], list[Summary]]:
    summaries = []
    for done, case in enumerate(cases):
        bench.progress.product(case.name, done, len(cases))
        summaries.append(bench.overall(case.reviews, case.ratings, max_words=max_words))
    texts = [summary.text or "" for summary in summaries]
    draw = random.Random(0)
    baselines = {
        **others,
        "lead": [_lead(case.reviews, max_words) for case in cases],
        "a random review": [draw.choice(case.reviews) for case in cases],
    }
    if bench.slow_baselines:
        bench.progress.begin("Running BART alone", None)
        documents = [" ".join(case.reviews) for case in cases]
        baselines["BART alone"] = bench.workspace(Role.WRITER).models.condense(documents, max_words)
    results = {"revsum": rouge(texts, cases) | sentence_shares(summaries)}
    return results | {name: rouge(each, cases) for name, each in baselines.items()}, summaries


def _lead(reviews: Sequence[str], max_words: int) -> str:
    """Each review's first sentence."""
    firsts = " ".join(
        sentence for review in reviews for sentence in list(segment("en", review))[:1]
    )
    return " ".join(firsts.split()[:max_words])
