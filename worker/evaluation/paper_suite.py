"""The sets that score the paper's models. They are slow, so they run only if named."""

import csv
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from worker.evaluation.answers import THRESHOLD_FIELD, answer_all, reader_scores
from worker.evaluation.bench import Bench, Results
from worker.evaluation.comparison import Plan, compare
from worker.evaluation.questions import read_questions
from worker.evaluation.references import Case, rouge
from worker.pipeline.errors import RecipeError
from worker.pipeline.models.roles import Role


def sets(plan: Plan) -> dict[str, Callable[[Path, Bench], Results]]:
    """Each takes the folder that holds all the sets."""
    evaluations: dict[str, tuple[str, Callable[[Path, Bench], Results]]] = {
        "copycat": ("amazon-gold/dev.csv", _copycat),
        "xquad": ("xquad/xquad.en.json", _reader),
        "subjqa": ("subjqa/dev.csv", _reader),
        "mrcbert": ("paper", partial(compare, plan=plan)),
    }
    return {name: partial(_evaluate, *each) for name, each in evaluations.items()}


def _evaluate(
    place: str, evaluate: Callable[[Path, Bench], Results], data: Path, bench: Bench
) -> Results:
    if not (data / place).exists():
        raise RecipeError(f"{data} has no {place}. docs/paper.md says where to get it.")
    try:
        return evaluate(data / place, bench)
    except OSError as error:
        raise RecipeError(f"Cannot read {error.filename}: {error.strerror}.") from None


def _copycat(path: Path, bench: Bench) -> Results:
    """A model that ignored its input would score as well on another product's reviews."""
    with path.open(encoding="utf-8", newline="") as file:
        cases = [
            Case(
                name=row["prod_id"],
                reviews=[text for name, text in row.items() if name.startswith("rev")],
                references=[text for name, text in row.items() if name.startswith("summ")],
            )
            for row in csv.DictReader(file, delimiter="\t")
        ]
    texts = bench.workspace(Role.COPYCAT).models.blend([case.reviews for case in cases])
    others = [
        (text, case)
        for own, case in enumerate(cases)
        for index, text in enumerate(texts)
        if index != own
    ]
    results = {"Copycat": rouge(texts, cases)}
    if others:
        results["fed each other product"] = rouge(*zip(*others, strict=True))
    return results


def _reader(path: Path, bench: Bench) -> Results:
    questions = read_questions(path)
    read = bench.workspace(Role.PAPER_READER).models.read_as_paper
    name = bench.choice.names[Role.PAPER_READER]
    config = Path(name).expanduser() / "config.json"
    threshold = json.loads(config.read_bytes()).get(THRESHOLD_FIELD, 0) if config.exists() else 0
    return {name: reader_scores(questions, answer_all(read, questions, bench.progress), threshold)}
