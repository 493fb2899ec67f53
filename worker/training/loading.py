"""Load the model that a run starts from, quietly, or say why not."""

from collections.abc import Iterator
from contextlib import contextmanager

from worker.pipeline.errors import ModelError
from worker.pipeline.models.download import first_line
from worker.pipeline.models.local import silence_libraries


@contextmanager
def loading(name: object, advice: str = "") -> Iterator[None]:
    silence_libraries()
    try:
        yield
    # The hub's client, transformers and safetensors share no narrower base class.
    except Exception as error:
        raise ModelError(f"Cannot load {name}: {first_line(error)}. {advice}".rstrip()) from error
