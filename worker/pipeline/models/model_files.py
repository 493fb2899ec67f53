"""Which of a repository's files a model needs. Hubs hold several formats of each."""

import re
from collections.abc import Collection
from pathlib import Path, PurePosixPath

_SMALL_FILES = (".json", ".txt", ".model", ".jinja")
# What transformers' Trainer leaves beside a model. A mirror need not carry them.
_TRAINING_LOGS = ("_results.json", "trainer_state.json")
# As transformers prefers them. It never reads such as consolidated.safetensors.
_WEIGHTS = (
    r"model\.safetensors",
    r"model(\.safetensors)?-\d+-of-\d+\.safetensors",
    r"pytorch_model\.bin",
    r"pytorch_model-\d+-of-\d+\.bin",
)


def needed_files(files: Collection[str], *, has_weights: bool = False) -> list[str]:
    """The small files, and one copy of the weights unless one is at hand."""
    # Numbered folders hold the later layers of a sentence-transformers model.
    paths = [PurePosixPath(file) for file in files if "/" not in file or file[0].isdigit()]
    needed = [p for p in paths if p.suffix in _SMALL_FILES and not p.name.endswith(_TRAINING_LOGS)]
    for folder in sorted({path.parent for path in paths}):
        if folder.name or not has_weights:
            copies = _copies([path.name for path in paths if path.parent == folder])
            needed += [folder / name for name in (copies[0] if copies else ())]
    return list(map(str, needed))


def has_whole_weights(folder: Path) -> bool:
    copies = _copies([path.name for path in folder.iterdir() if path.exists()])
    if not copies:
        return False
    shards = re.search(r"-of-(\d+)", copies[0][0])
    return len(copies[0]) == (int(shards[1]) if shards else 1)


def _copies(names: Collection[str]) -> list[list[str]]:
    copies = ([name for name in names if re.fullmatch(each, name)] for each in _WEIGHTS)
    return list(filter(None, copies))
