"""Hu and Liu: do the discovered aspects cover the features that people tagged most?"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from worker.evaluation.bench import Bench, Results, as_reviews
from worker.pipeline.aspects.discovery import Discovered, discover
from worker.pipeline.aspects.sets import Aspect, built_in_sets
from worker.pipeline.aspects.terms import is_mentioned
from worker.pipeline.read.opinions import find_opinions
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import READING_ROLES

_FEATURES = 10
_TAG = re.compile(r"([^,\[\]{}]+)[\[{][+-]\d?[\]}]")
_KINDS = frozenset({"camera", "phone", "player", "product", "unit", "mp3", "dvd"})


def evaluate(folder: Path, bench: Bench) -> Results:
    workspace = bench.workspace(*READING_ROLES)
    discovered, built_in = {}, []
    for file in sorted(folder.glob("*_*.txt")):
        texts, features = read(file)
        opinions = find_opinions(as_reviews(texts), Safety(), workspace).opinions
        aspects = discover(opinions, Discovered(), workspace).aspects
        discovered[file.stem.partition("_")[0]] = coverage(features, aspects)
        built_in.append(coverage(features, built_in_sets()["electronics"]))
    if not discovered:
        raise FileNotFoundError(2, "No product files", str(folder))
    return {
        "discovered": {"covered": fmean(discovered.values()), **discovered},
        "the electronics set": {"covered": fmean(built_in)},
    }


def read(file: Path) -> tuple[list[str], list[str]]:
    """The reviews, and the most tagged features other than the product's own name and kind."""
    own = _KINDS | set(re.split(r"[\s_]", file.stem.lower()))
    reviews, tags = [], Counter[str]()
    for review in file.read_text("cp1252").split("[t]")[1:]:
        lines = [line.partition("##") for line in review.splitlines() if "##" in line]
        reviews.append(" ".join(sentence.strip() for _, _, sentence in lines))
        tags.update(tag.strip().lower() for head, _, _ in lines for tag in _TAG.findall(head))
    features = [tag for tag, _ in tags.most_common() if not own.issuperset(tag.split())]
    return reviews, features[:_FEATURES]


def coverage(features: Sequence[str], aspects: Sequence[Aspect]) -> float:
    """An aspect covers a feature whose name holds one of its terms."""
    return fmean(any(is_mentioned(each, feature) for each in aspects) for feature in features)
