"""Find a model on disk, fetching it from the hub the first time."""

import io
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, hf_hub_download, try_to_load_from_cache
from tqdm import tqdm

from worker.pipeline.models.choice import name_and_revision
from worker.pipeline.progress import Progress

_WEIGHTS = (".safetensors", ".bin")
_SMALL_FILES = (".json", ".txt", ".model", ".jinja")


def model_folder(name: str, progress: Progress) -> Path:
    """A model that is on disk is used as it is, without asking the hub."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder
    if name.startswith((".", "/", "~")):
        raise FileNotFoundError("there is no such folder")
    name, revision = name_and_revision(name)
    return _cached(name, revision) or _download(name, revision, progress)


def first_line(error: Exception) -> str:
    """Libraries explain a failed download or load at length."""
    return str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__


def _cached(name: str, revision: str | None) -> Path | None:
    # config.json is fetched last, so its presence beside weights marks a whole download.
    config = try_to_load_from_cache(name, "config.json", revision=revision)
    if isinstance(config, str):
        folder = Path(config).parent
        if any(path.suffix in _WEIGHTS for path in folder.iterdir()):
            return folder
    return None


def _download(name: str, revision: str | None, progress: Progress) -> Path:
    listing = (
        HfApi().model_info(name, revision=revision, files_metadata=True, timeout=30).siblings or []
    )
    sizes = {file.rfilename: file.size or 0 for file in listing}
    wanted = _files_to_fetch(list(sizes))
    progress.begin(
        f"Downloading {name}", sum(sizes[file] for file in wanted) or None, in_bytes=True
    )

    class Relay(tqdm):  # type: ignore[type-arg]
        def __init__(self, *_args: Any, initial: int = 0, **_options: Any) -> None:
            super().__init__(file=io.StringIO(), disable=True)
            progress.advance(initial)

        def update(self, n: float | None = 1) -> None:
            progress.advance(n or 0)

    for file in wanted:
        hf_hub_download(name, file, revision=revision, tqdm_class=Relay)
    return Path(hf_hub_download(name, "config.json", revision=revision, tqdm_class=Relay)).parent


def _files_to_fetch(files: list[str]) -> list[str]:
    """One copy of the weights, and the small files. Hubs hold several formats of each model."""
    # Numbered folders hold the later layers of a sentence-transformers model.
    files = [file for file in files if "/" not in file or file[0].isdigit()]
    suffix = next((each for each in _WEIGHTS if any(f.endswith(each) for f in files)), _WEIGHTS[0])
    small = [file for file in files if file.endswith(_SMALL_FILES) and file != "config.json"]
    return small + [file for file in files if file.endswith(suffix)]
