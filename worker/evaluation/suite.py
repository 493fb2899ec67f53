"""The data sets that `revsum evaluate` knows, by the name of their folder."""

from collections.abc import Callable, Sequence
from pathlib import Path

from worker.evaluation import acos, dmaste, hard_cases, hu_liu, ipad, members, planted, references
from worker.evaluation.bench import Bench, Results
from worker.pipeline.errors import RecipeError

SETS: dict[str, Callable[[Path, Bench], Results]] = {
    "dmaste": dmaste.evaluate,
    "laptop-acos": acos.evaluate,
    "hard-cases": hard_cases.evaluate,
    "amazon-gold": references.evaluate_amazon,
    "fewsum": references.evaluate_fewsum,
    "computers": members.evaluate,
    "opinosis": references.evaluate_opinosis,
    "hu-liu": hu_liu.evaluate,
    "planted": planted.evaluate,
    "paper": ipad.evaluate,
}
_BUILT_IN = ("hard-cases", "planted")


def evaluate(data: Path, names: Sequence[str], bench: Bench) -> dict[str, Results]:
    """The named sets, or all that `data` has."""
    present = [name for name in SETS if (data / name).is_dir()]
    for name in names:
        if name not in SETS:
            raise RecipeError(f"There is no set {name!r}. The sets are: {', '.join(SETS)}.")
    missing = [name for name in names if name not in (*present, *_BUILT_IN)]
    if missing or not (names or present):
        wanted = ", ".join(missing or (name for name in SETS if name not in _BUILT_IN))
        raise RecipeError(f"{data} has no folder {wanted}. docs/quality.md says where to get them.")
    results = {}
    for name in names or [name for name in SETS if name in (*present, *_BUILT_IN)]:
        bench.progress.product(name, 0, 1)
        try:
            results[name] = SETS[name](data / name, bench)
        except OSError as error:
            raise RecipeError(f"Cannot read {error.filename}: {error.strerror}.") from None
    return results
