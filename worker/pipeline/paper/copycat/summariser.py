"""A trained Copycat, ready to write."""

from collections.abc import Sequence
from pathlib import Path

from safetensors import SafetensorError

from worker.pipeline.errors import ModelError
from worker.pipeline.models.download import first_line
from worker.pipeline.models.runtime import Runtime
from worker.pipeline.paper.copycat.beam import beam_search
from worker.pipeline.paper.copycat.folder import load
from worker.pipeline.paper.copycat.tokens import detokenise, tokenise

_WINDOW_TOKENS = 256
# A step of decoding is little work for one group, so wide batches pay.
_BATCH_SCALE = 4
_WAY_OUT = (
    "Make one with `revsum train copycat --output DIR`, and set REVSUM_COPYCAT_MODEL=DIR. "
    "Or go back to the default with `revsum requeue PRODUCT --profile fused`."
)


class Copycat:
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        """Always in fp32: the model is small, and its copy probabilities are too."""
        self._runtime = runtime
        self._network, self._vocabulary = load(folder)
        self._network.to(runtime.device).eval()

    @classmethod
    def open(cls, name: str, runtime: Runtime) -> "Copycat":
        if not name:
            raise ModelError(f"The paper profile needs a trained Copycat. {_WAY_OUT}")
        try:
            return cls(Path(name).expanduser(), runtime)
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise ModelError(
                f"Cannot load a Copycat from {name}: {first_line(error)}. {_WAY_OUT}"
            ) from error

    def blend(self, groups: Sequence[Sequence[str]]) -> list[str]:
        tokens = [[tokenise(text)[:_WINDOW_TOKENS] for text in group] for group in groups]

        def run(chosen: list[int]) -> list[str]:
            batch = self._vocabulary.batch([tokens[i] for i in chosen], self._runtime.device)
            found = beam_search(self._network, batch)
            return [
                detokenise(self._vocabulary.tokens(numbers, rare), groups[index])
                for index, numbers, rare in zip(chosen, found, batch.rare, strict=True)
            ]

        lengths = [len(group) * (max(map(len, group)) + 1) for group in tokens]
        return self._runtime.in_batches(lengths, run, scale=_BATCH_SCALE)
