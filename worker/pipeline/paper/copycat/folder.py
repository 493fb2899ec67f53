"""A trained Copycat on disk."""

import json
from dataclasses import asdict
from pathlib import Path

from safetensors.torch import load_file, save_file

from worker.pipeline.paper.copycat.network import Network, Shape
from worker.pipeline.paper.copycat.vocabulary import Vocabulary

_CONFIG, _VOCABULARY, _WEIGHTS = "config.json", "vocabulary.json", "model.safetensors"
_MODEL_TYPE = "copycat"


def save(network: Network, vocabulary: Vocabulary, folder: Path) -> None:
    config = {"model_type": _MODEL_TYPE, "shape": asdict(network.shape)}
    (folder / _CONFIG).write_text(json.dumps(config, indent=2), "utf-8")
    (folder / _VOCABULARY).write_text(json.dumps(vocabulary.words), "utf-8")
    # On a GPU a GRU's weights are views of one buffer, which safetensors refuses.
    weights = {name: each.cpu().clone() for name, each in network.state_dict().items()}
    save_file(weights, folder / _WEIGHTS)


def load(folder: Path) -> tuple[Network, Vocabulary]:
    path = folder / _CONFIG
    config = dict(json.loads(path.read_text("utf-8"))) if path.exists() else {}
    if config.get("model_type") != _MODEL_TYPE:
        raise ValueError("it holds none" if folder.is_dir() else "there is no such folder")
    vocabulary = Vocabulary(json.loads((folder / _VOCABULARY).read_text("utf-8")))
    network = Network(Shape(**config["shape"]), len(vocabulary))
    network.load_state_dict(load_file(folder / _WEIGHTS))
    return network, vocabulary
