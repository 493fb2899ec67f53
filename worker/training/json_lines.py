"""Files of training examples."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from worker.pipeline.errors import RecipeError

T = TypeVar("T")


def read_lines(path: Path, parse: Callable[[str], T]) -> list[T]:
    """`parse` raises `ValueError` for a bad line."""
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except OSError as error:
        raise RecipeError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise RecipeError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    examples = []
    for number, line in enumerate(lines, 1):
        try:
            examples += [parse(line)] if line.strip() else []
        except ValidationError as error:
            problem = error.errors()[0]
            field = "".join(f", {each}" for each in problem["loc"] if isinstance(each, str))
            raise RecipeError(
                f"{path}, line {number}{field}: {problem['msg']}. docs/training.md has the format."
            ) from None
        except ValueError as error:
            raise RecipeError(f"{path}, line {number}: {error}.") from None
    if not examples:
        raise RecipeError(f"{path} has no examples. docs/training.md has the format.")
    return examples
