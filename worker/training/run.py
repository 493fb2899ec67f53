"""One training run: what it is asked to do, and the folder that it owns."""

import hashlib
import json
import random
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from worker.pipeline.errors import RecipeError
from worker.pipeline.progress import Progress

Report = Mapping[str, float]
"""Measures, by name."""

_HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT = 500
_RECORD = "training.json"
_WAY_OUT = "Name a new folder with --output."


@dataclass(frozen=True, kw_only=True, slots=True)
class Run:
    output: Path
    seed: int = 0
    device: str = "auto"
    checkpoint_seconds: float = 120
    progress: Progress = field(default_factory=Progress)

    @property
    def first_round(self) -> "Run":
        """For a model that is trained in two rounds."""
        return replace(self, output=self.output / "first-round")

    def check_output(self) -> None:
        """Refuse, before any slow work, a folder that training did not make."""
        if not self.output.exists() or (self.output / _RECORD).is_file():
            return
        if not self.output.is_dir() or any(self.output.iterdir()):
            raise RecipeError(f"{self.output} already holds something else. {_WAY_OUT}")

    def claim_output(self, **choices: str | float) -> None:
        """A folder is resumed only by the run that began it."""
        self.check_output()
        choices["seed"], record = self.seed, self.output / _RECORD
        try:
            self.output.mkdir(parents=True, exist_ok=True)
            # A run that stopped before its first checkpoint left nothing to protect.
            if set(self.output.iterdir()) <= {record}:
                record.write_text(json.dumps(choices, indent=2), "utf-8")
            earlier = dict(json.loads(record.read_text("utf-8")))
        except OSError as error:
            raise RecipeError(f"Cannot use {self.output}: {error.strerror}. {_WAY_OUT}") from None
        except (ValueError, TypeError):
            raise RecipeError(f"{self.output} already holds something else. {_WAY_OUT}") from None
        for name, value in choices.items():
            if earlier.get(name) != value:
                raise RecipeError(
                    f"{self.output} holds a run that differs from this one in its "
                    f"{name.replace('_', ' ')}. {_WAY_OUT}"
                )


def held_out(keys: Collection[str], seed: int) -> set[str]:
    """Products or passages to keep from training: a tenth of them, and at least one."""
    count = min(max(round(_HELD_OUT_SHARE * len(keys)), 1), _MOST_HELD_OUT)
    return set(random.Random(seed).sample(sorted(keys), count))


def data_digest(examples: Iterable[object]) -> str:
    digest = hashlib.blake2b(digest_size=16)
    for example in examples:
        digest.update(repr(example).encode())
    return digest.hexdigest()
