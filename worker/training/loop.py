"""The training loop that all models share: seeded, resumable and on any device."""

import pickle
import random
import shutil
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import torch

from worker.pipeline.errors import ModelError, RecipeError
from worker.pipeline.models.precision import has_bf16
from worker.training.run import Report, Run

_CHECKPOINT = "checkpoint.pt"
_WARM_UP = 0.05
_REPORTED_STEPS = 50


@dataclass(frozen=True, kw_only=True, slots=True)
class Schedule:
    steps: int
    learning_rate: float
    clip: float = 1.0
    weight_decay: float = 0.0
    decay: bool = True
    """Warm up, then fall in a line to nothing."""

    def rate(self, step: int) -> float:
        if not self.decay:
            return self.learning_rate
        rising, falling = (step + 1) / (_WARM_UP * self.steps), 1 - step / self.steps
        return self.learning_rate * min(rising, falling / (1 - _WARM_UP), 1)


def fit(
    model: torch.nn.Module,
    losses_at: Callable[[int], Iterable[torch.Tensor]],
    save: Callable[[Path], None],
    schedule: Schedule,
    run: Run,
) -> Report:
    """Train from the folder's checkpoint, if it has one, and leave a loadable model there.

    `losses_at` gives the parts of a step's loss, each freed before the next is made. Chance is
    seeded anew at every step, so a resumed run ends where an unbroken one would.
    """
    trained = {name: each for name, each in model.named_parameters() if each.requires_grad}
    optimiser = torch.optim.AdamW(trained.values(), weight_decay=schedule.weight_decay, fused=True)
    history = _resume(run.output / _CHECKPOINT, model, optimiser)

    def checkpoint() -> None:
        # Files are moved into place whole, so a kill leaves the last checkpoint usable.
        with TemporaryDirectory(dir=run.output) as name:
            state = {"weights": trained, "optimiser": optimiser.state_dict(), "losses": history}
            torch.save(state, Path(name, _CHECKPOINT))
            save(Path(name))
            for path in sorted(Path(name).iterdir(), key=lambda each: each.name == _CHECKPOINT):
                # safetensors writes for the owner alone, and workers may run as another user.
                shutil.copymode(Path(name, _CHECKPOINT), path)
                path.replace(run.output / path.name)

    # Tiny gradients slow a CPU several times over.
    torch.set_flush_denormal(True)
    try:
        while len(history) < schedule.steps:
            run.progress.begin(_label(history, schedule), schedule.steps - len(history))
            due = time.monotonic() + run.checkpoint_seconds
            for step in range(len(history), schedule.steps):
                torch.manual_seed(random.Random(f"{run.seed} {step}").getrandbits(63))
                history.append(_step(losses_at(step), optimiser, schedule, step))
                run.progress.advance(1)
                if time.monotonic() >= due:
                    break
            checkpoint()
    except torch.OutOfMemoryError:
        raise ModelError(
            "The device ran out of memory. Train a smaller model, or use --device cpu."
        ) from None
    except OSError as error:
        raise RecipeError(f"Cannot write to {run.output}: {error.strerror}.") from None
    finally:
        torch.set_flush_denormal(False)
        model.eval()
    window = min(max(len(history) // 4, 1), _REPORTED_STEPS)
    return {
        "steps": len(history),
        "first_loss": fmean(history[:window]),
        "last_loss": fmean(history[-window:]),
    }


def _step(
    losses: Iterable[torch.Tensor], optimiser: torch.optim.Optimizer, schedule: Schedule, step: int
) -> float:
    total, (group,) = 0.0, optimiser.param_groups
    parts, device = iter(losses), group["params"][0].device
    while True:
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bf16(device)):
            loss = next(parts, None)
        if loss is None:
            break
        loss.backward()
        total += loss.item()
    if not torch.nn.utils.clip_grad_norm_(group["params"], schedule.clip).isfinite():
        raise RecipeError(f"Training diverged at step {step + 1}. Lower the learning rate.")
    group["lr"] = schedule.rate(step)
    optimiser.step()
    optimiser.zero_grad()
    return total


def _resume(path: Path, model: torch.nn.Module, optimiser: torch.optim.Optimizer) -> list[float]:
    """The loss at each step so far."""
    if not path.exists():
        return []
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
        model.load_state_dict(state["weights"], strict=False)
        optimiser.load_state_dict(state["optimiser"])
    except (RuntimeError, ValueError, KeyError, EOFError, OSError, pickle.UnpicklingError):
        raise RecipeError(f"Cannot resume from {path}. Delete it to start again.") from None
    return list(state["losses"])


def _label(history: list[float], schedule: Schedule) -> str:
    loss = f", loss {fmean(history[-_REPORTED_STEPS:]):.3f}" if history else ""
    return f"Training from step {len(history):,} of {schedule.steps:,}{loss}"
