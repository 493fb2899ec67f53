"""The device, the precision and the batches that models run in."""

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch

from worker.pipeline.errors import ModelError
from worker.pipeline.models.choice import Precision

T = TypeVar("T")
M = TypeVar("M", bound=torch.nn.Module)

_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
_CPU_BATCH_TOKENS = 1536
_CPU_FULL_SPEED_TOKENS = 256
_ALIKE_LENGTH = 0.9
_GPU_BATCH_TOKENS_PER_GIB = 2048


@dataclass(kw_only=True, slots=True)
class Runtime:
    device: torch.device
    precision: Precision
    batch_tokens: int
    """Padded tokens in one batch. Halved, for good, whenever the device runs out of memory."""

    @classmethod
    def choose(cls, device_name: str, precision: Precision) -> "Runtime":
        device = _device(device_name)
        if precision == "int8" and device.type != "cpu":
            raise ModelError("REVSUM_PRECISION=int8 is for CPUs. Use auto, or REVSUM_DEVICE=cpu.")
        if device.type == "cuda":
            gibibytes = torch.cuda.get_device_properties(device).total_memory >> 30
            batch_tokens = _GPU_BATCH_TOKENS_PER_GIB * min(max(gibibytes, 1), 32)
        else:
            batch_tokens = _CPU_BATCH_TOKENS
            torch.set_num_threads(min(torch.get_num_threads(), cpu_limit()))
        if precision == "auto":
            precision = _best_precision(device)
        return cls(device=device, precision=precision, batch_tokens=batch_tokens)

    @property
    def dtype(self) -> torch.dtype:
        return _DTYPES.get(self.precision, torch.float32)

    def prepare(self, model: M, *, quantise: bool = True) -> M:
        model.to(self.device, self.dtype).eval()
        if self.precision == "int8" and quantise:
            with warnings.catch_warnings(action="ignore"):
                from torch.ao import quantization

                layers = {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}
                quantization.quantize_dynamic(model, layers, inplace=True)
        return model

    def in_batches(
        self, lengths: Sequence[int], run: Callable[[list[int]], Sequence[T]], *, scale: int = 1
    ) -> list[T]:
        """Run items of like length together, by index. Results come back in the items' order."""
        waiting = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
        results: dict[int, T] = {}
        while len(results) < len(waiting):
            longest = max(lengths[waiting[len(results)]], 1)
            size = max(self.batch_tokens * scale // longest, 1)
            batch = waiting[len(results) : len(results) + size]
            if self.device.type == "cpu" and scale == 1:
                batch = _without_much_padding(batch, lengths)
            try:
                with torch.inference_mode():
                    results.update(zip(batch, run(batch), strict=True))
                continue
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
            # Outside the handler, whose traceback would keep the failed batch's tensors alive.
            self.batch_tokens = max(len(batch) * longest // scale // 2, 1)
            torch.cuda.empty_cache()
        return [results[index] for index in range(len(lengths))]

    def padded(self, tokenizer: Any, encoded: Any, batch: list[int], side: str = "right") -> Any:
        """Some rows of a tokenizer's output, as tensors on the device."""
        names = [name for name in tokenizer.model_input_names if name in encoded]
        rows = {name: [encoded[name][index] for index in batch] for name in names}
        return tokenizer.pad(rows, padding_side=side, return_tensors="pt").to(self.device)


def _without_much_padding(batch: list[int], lengths: Sequence[int]) -> list[int]:
    """A CPU pays for every padded token, and gains little from a batch beyond a few hundred."""
    longest = lengths[batch[0]]
    alike = sum(lengths[index] >= _ALIKE_LENGTH * longest for index in batch)
    return batch[: max(alike, _CPU_FULL_SPEED_TOKENS // max(longest, 1))]


def cpu_limit(quota_file: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """A container sees all of its host's cores, and is throttled if it uses them."""
    cores = os.cpu_count() or 1
    quota, _, period = (quota_file.read_text() if quota_file.exists() else "max").partition(" ")
    return cores if quota == "max" else min(cores, max(int(quota) // int(period), 1))


def _device(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0][:120]
        raise ModelError(
            f"Cannot use the device {name!r}: {cause}. Set REVSUM_DEVICE to auto, cpu or cuda:N."
        ) from None


def _best_precision(device: torch.device) -> Precision:
    if device.type == "cuda":
        return "fp16"
    if device.type != "cpu":
        return "fp32"
    # Without hardware support bf16 is emulated, several times slower than fp32.
    if torch.cpu._is_avx512_bf16_supported():
        return "bf16"
    # int8 is faster, but moves too many of the reader's answers to be a default.
    return "fp32"
