"""The verifier on planted false sentences and on true paraphrases, all made up."""

import tomllib
from importlib import resources
from pathlib import Path
from statistics import fmean

from worker.evaluation.bench import Bench, Results
from worker.pipeline.models.roles import Role
from worker.pipeline.paper.entailment import Source, find_support
from worker.pipeline.values import Polarity

_FALSE_KINDS = ("negated", "wrong_aspect", "invented")


def evaluate(_folder: Path, bench: Bench) -> Results:
    kept: dict[str, list[bool]] = {kind: [] for kind in ("true", *_FALSE_KINDS)}
    for kind, _, supported in verdicts(bench):
        kept[kind].append(supported)
    false = [each for kind in _FALSE_KINDS for each in kept[kind]]
    caught = {f"{kind.replace('_', ' ')} caught": 1 - fmean(kept[kind]) for kind in _FALSE_KINDS}
    return {
        "verifier": {"true kept": fmean(kept["true"]), "false caught": 1 - fmean(false), **caught}
    }


def verdicts(bench: Bench) -> list[tuple[str, str, bool]]:
    """Every other product is for tuning."""
    text = resources.files(__package__).joinpath("planted.toml").read_text("utf-8")
    products = tomllib.loads(text)["products"][0 if bench.tuning else 1 :: 2]
    cases = [
        (kind, sentence, _sources(product))
        for product in products
        for kind in ("true", *_FALSE_KINDS)
        for sentence in product[kind]
    ]
    workspace = bench.workspace(Role.VERIFIER)
    found = find_support([(sentence, points) for _, sentence, points in cases], workspace)
    return [(case[0], case[1], bool(each)) for case, each in zip(cases, found, strict=True)]


def _sources(product: dict[str, list[str]]) -> list[Source]:
    return [
        Source(text=text, polarity=side, review_id="made up")
        for side in (Polarity.POSITIVE, Polarity.NEGATIVE)
        for text in product[side]
    ]
