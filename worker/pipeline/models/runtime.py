"""The device, the precision and the batches that models run in."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any, TypeVar

import torch

from worker.pipeline.errors import ModelError
from worker.pipeline.models import gpu
from worker.pipeline.models.choice import Precision
from worker.pipeline.models.int8 import layers as int8
from worker.pipeline.models.precision import cast, refuse_overflow

T = TypeVar("T")
M = TypeVar("M", bound=torch.nn.Module)

_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
_CPU_BATCH_TOKENS = 1536
_INT8_BATCH_TOKENS = 384
"""Larger ones fall out of the processor's cache."""
_CPU_FULL_SPEED_TOKENS = 256
_ALIKE_LENGTH = 0.9
_GPU_BATCH_TOKENS_PER_GIB = 2048
_GPU_BLOCK_TEXTS = 512
_BATCHES_TO_RECOVER = 50


@dataclass(kw_only=True, slots=True)
class Runtime:
    device: torch.device
    precision: Precision
    batch_tokens: int
    """Padded tokens in one batch."""
    halvings: int = 0
    """Of that, after the device ran out of memory. One is undone after some batches that fit."""
    fitted: int = 0
    block_texts: int | None = None
    """Texts that are tokenised at a time. A CPU has no idle core to get ahead on, and takes all."""

    @classmethod
    def choose(cls, device_name: str, precision: Precision) -> "Runtime":
        device = _device(device_name)
        if precision == "int8" and not (device.type == "cpu" and int8.is_supported()):
            raise ModelError("REVSUM_PRECISION=int8 runs only on x86 CPUs. Use auto.")
        if device.type == "cuda":
            gpu.tune()
            gibibytes = torch.cuda.get_device_properties(device).total_memory >> 30
            batch_tokens = _GPU_BATCH_TOKENS_PER_GIB * min(max(gibibytes, 1), 32)
        else:
            batch_tokens = _CPU_BATCH_TOKENS
            torch.set_num_threads(min(torch.get_num_threads(), cpu_limit()))
        if precision == "auto":
            precision = _best_precision(device)
        return cls(
            device=device,
            precision=precision,
            batch_tokens=batch_tokens,
            block_texts=_GPU_BLOCK_TEXTS if device.type == "cuda" else None,
        )

    @property
    def device_name(self) -> str:
        if self.device.type != "cuda":
            return str(self.device)
        return f"{self.device} ({torch.cuda.get_device_name(self.device)})"

    @property
    def dtype(self) -> torch.dtype:
        return _DTYPES.get(self.precision, torch.float32)

    def prepare(self, model: M, *, quantise: bool = True) -> M:
        cast(model, self.dtype)
        refuse_overflow(model, self.precision)
        model.to(self.device).eval()
        if self.precision == "int8" and quantise:
            int8.quantise(model)
        return model

    def tokenised(self, tokenizer: Any, *texts: Sequence[str], **options: Any) -> Iterator[Any]:
        """The tokenizer's output in blocks. It works on later ones while the device is busy."""
        count = len(texts[0])
        size = self.block_texts or max(count, 1)

        def tokenise(start: int) -> Any:
            return tokenizer(*(list(each[start : start + size]) for each in texts), **options)

        with ThreadPoolExecutor(1) as ahead:
            yield from (ahead.map if count > size else map)(tokenise, range(0, count, size))

    def in_batches(
        self, lengths: Sequence[int], run: Callable[[list[int]], Sequence[T]], *, scale: int = 1
    ) -> list[T]:
        """Run items of like length together, by index. Results come back in the items' order."""
        waiting = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
        results: dict[int, T] = {}
        if self.precision == "int8" and scale == 1:
            batches = list(self._unpadded(waiting, lengths))
            results.update(zip(waiting, chain(*_side_by_side(run, batches)), strict=True))
        while len(results) < len(waiting):
            longest = max(lengths[waiting[len(results)]], 1)
            size = max((self.batch_tokens >> self.halvings) * scale // longest, 1)
            batch = waiting[len(results) : len(results) + size]
            if self.device.type == "cpu" and scale == 1:
                batch = self._without_much_padding(batch, lengths)
            try:
                with torch.inference_mode():
                    results.update(zip(batch, run(batch), strict=True))
                self._note_fit()
                continue
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
            # Outside the handler, whose traceback would keep the failed batch's tensors alive.
            half = max(len(batch) * longest // scale // 2, 1)
            self.halvings, self.fitted = ((self.batch_tokens - 1) // half).bit_length(), 0
            torch.cuda.empty_cache()
        return [results[index] for index in range(len(lengths))]

    def on_rows(self, encoded: Any, run: Callable[[Any, list[int]], Sequence[T]]) -> list[T]:
        """`in_batches`, for the rows of a tokenizer's output."""
        return self.in_batches(list(map(len, encoded["input_ids"])), partial(run, encoded))

    def padded(self, tokenizer: Any, encoded: Any, batch: list[int], side: str = "right") -> Any:
        """Some rows of a tokenizer's output, as tensors on the device."""
        names = [name for name in tokenizer.model_input_names if name in encoded]
        rows = {name: [encoded[name][index] for index in batch] for name in names}
        return tokenizer.pad(rows, padding_side=side, return_tensors="pt").to(self.device)

    def _note_fit(self) -> None:
        """Memory may have been short because of one long text, or another process."""
        self.fitted += 1
        if self.halvings and self.fitted >= _BATCHES_TO_RECOVER:
            self.halvings, self.fitted = self.halvings - 1, 0

    def _unpadded(self, indices: Sequence[int], lengths: Sequence[int]) -> Iterator[list[int]]:
        """Rounding would magnify padding's tiny effect, and results would depend on the batch."""
        for length, alike in groupby(indices, lengths.__getitem__):
            its, size = (
                list(alike),
                max(min(self.batch_tokens, _INT8_BATCH_TOKENS) // max(length, 1), 1),
            )
            yield from (its[start : start + size] for start in range(0, len(its), size))

    def _without_much_padding(self, batch: list[int], lengths: Sequence[int]) -> list[int]:
        """A CPU pays for every padded token, and gains little from a batch beyond a few hundred."""
        longest = lengths[batch[0]]
        alike = sum(lengths[index] >= _ALIKE_LENGTH * longest for index in batch)
        return batch[: max(alike, _CPU_FULL_SPEED_TOKENS // max(longest, 1))]


def _side_by_side(run: Callable[[list[int]], T], batches: Sequence[list[int]]) -> list[T]:
    """Batches of one length are small, so cores do more with one each than by sharing one."""
    cores, run = torch.get_num_threads(), torch.inference_mode()(run)
    if cores == 1:
        return list(map(run, batches))
    try:
        with ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            return list(pool.map(run, batches))
    finally:
        torch.set_num_threads(cores)


def cpu_limit(quota_file: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """A container sees all of its host's cores, and is throttled if it uses them."""
    cores = os.cpu_count() or 1
    quota, _, period = (quota_file.read_text() if quota_file.exists() else "max").partition(" ")
    return cores if quota == "max" else min(cores, max(int(quota) // int(period), 1))


def _device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if gpu.is_usable() else "cpu"
    try:
        # Filling it runs a kernel, which a card that is too old for this torch cannot.
        return torch.ones(1, device=name).device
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
    # Even where the processor has bf16, which is slower and depends on the batch.
    return "int8" if int8.is_supported() else "fp32"
