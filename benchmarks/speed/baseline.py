"""The paper's extraction as published: DistilBERT, 20 questions to each 512-character window."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass

from worker.pipeline.aspects.sets import built_in_sets
from worker.pipeline.progress import Progress
from worker.settings import ModelSettings

READER = "distilbert/distilbert-base-cased-distilled-squad"
_WINDOW_CHARS = 512
_SAMPLED_WINDOWS = 24


@dataclass(frozen=True, kw_only=True)
class Baseline:
    tokens: int
    sampled_tokens: int
    single_seconds: float
    batched_seconds: float
    precision: str


def measure(texts: Sequence[str]) -> Baseline:
    """Timed on a seeded sample of windows, and scaled up by tokens."""
    import transformers

    from worker.pipeline.models.answerer import Reader
    from worker.pipeline.models.download import model_folder
    from worker.pipeline.models.runtime import Runtime

    transformers.logging.disable_progress_bar()
    questions = [
        question
        for aspect in built_in_sets()["paper"]
        for question in (f"How is {aspect.name}?", f"What is opinion on {aspect.name}?")
    ]
    windows = [
        text[start : start + _WINDOW_CHARS]
        for text in map(str.strip, texts)
        for start in range(0, len(text), _WINDOW_CHARS)
    ]
    sample = random.Random(0).sample(windows, _SAMPLED_WINDOWS)
    pairs = [(question, window) for window in sample for question in questions]
    folder, settings = model_folder(READER, Progress()), ModelSettings()
    plain = Reader(folder, Runtime.choose(settings.device, "fp32"))
    tuned = Reader(folder, Runtime.choose(settings.device, settings.precision))

    def tokens(passages: Sequence[str]) -> int:
        asked = sum(map(len, plain.tokenizer(questions)["input_ids"]))
        lengths = map(len, plain.tokenizer(list(passages))["input_ids"])
        # A pair has one opening token, not two.
        return sum(asked + len(questions) * (length - 1) for length in lengths)

    def seconds(reader: Reader, batches: Sequence[Sequence[tuple[str, str]]]) -> float:
        reader.read(questions[:1], sample[:1])
        started = time.perf_counter()
        for batch in batches:
            reader.read(*zip(*batch, strict=True))
        return (time.perf_counter() - started) * tokens(windows) / tokens(sample)

    return Baseline(
        tokens=tokens(windows),
        sampled_tokens=tokens(sample),
        single_seconds=seconds(plain, [[pair] for pair in pairs]),
        batched_seconds=seconds(tuned, [pairs]),
        precision=tuned.runtime.precision,
    )
