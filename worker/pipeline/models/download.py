"""Find a model on disk, fetching it from the hub the first time."""

import io
from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, cached_assets_path, hf_hub_download, try_to_load_from_cache
from tqdm import tqdm

from worker.pipeline.models.choice import name_and_revision
from worker.pipeline.models.model_files import has_whole_weights, needed_files
from worker.pipeline.progress import Progress


def model_folder(name: str, progress: Progress) -> Path:
    """A model that is known to be whole on disk is used without asking the hub."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder
    if name.startswith((".", "/", "~")):
        raise FileNotFoundError("there is no such folder")
    return _snapshot(*name_and_revision(name), progress)


def first_line(error: Exception) -> str:
    """Libraries explain a failed download or load at length."""
    return str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__


def _snapshot(name: str, revision: str | None, progress: Progress) -> Path:
    config = try_to_load_from_cache(name, "config.json", revision=revision)
    if not isinstance(config, str):
        return _download(name, revision, _sizes(name, revision), progress)
    # Programs that share the cache fetch only the files that they need, and may be interrupted.
    folder = Path(config).parent
    has_weights = has_whole_weights(folder)
    if has_weights and _is_as_recorded(folder):
        return folder
    try:
        sizes = _sizes(name, folder.name, has_weights=has_weights)
    # The hub's client has no base class for being offline, refused or cut off.
    except Exception:
        if has_weights:
            return folder
        raise
    missing = {file: size for file, size in sizes.items() if not (folder / file).exists()}
    return _download(name, folder.name, missing, progress)


def _sizes(name: str, revision: str | None, *, has_weights: bool = False) -> dict[str, int]:
    """Of the files that the model needs."""
    info = HfApi().model_info(name, revision=revision, files_metadata=True, timeout=30)
    sizes = {file.rfilename: file.size or 0 for file in info.siblings or []}
    return {file: sizes[file] for file in needed_files(sizes, has_weights=has_weights)}


def _download(name: str, revision: str | None, sizes: dict[str, int], progress: Progress) -> Path:
    if sizes:
        progress.begin(f"Downloading {name}", sum(sizes.values()) or None, in_bytes=True)

    class Relay(tqdm):  # type: ignore[type-arg]
        def __init__(self, *_args: Any, initial: int = 0, **_options: Any) -> None:
            super().__init__(file=io.StringIO(), disable=True)
            progress.advance(initial)

        def update(self, n: float | None = 1) -> None:
            progress.advance(n or 0)

        def update_transfer(self, *_args: Any, **_options: Any) -> None:
            """Without this, Xet reports bytes to `update` when received and when written."""

        set_transfer_postfix_str = update_transfer

    config = hf_hub_download(name, "config.json", revision=revision, tqdm_class=Relay)
    folder = Path(config).parent
    for file in sizes:
        hf_hub_download(name, file, revision=folder.name, tqdm_class=Relay)
    # In a read-only cache, the hub is asked again next time.
    with suppress(OSError):
        files = [str(path.relative_to(folder)) for path in folder.rglob("*")]
        _record(folder).write_text("\n".join(files), "utf-8")
    return folder


def _record(folder: Path) -> Path:
    """Lists the files that a snapshot had when it was whole. Snapshots are named by commit."""
    return cached_assets_path("revsum", subfolder="whole") / folder.name


def _is_as_recorded(folder: Path) -> bool:
    try:
        files = _record(folder).read_text("utf-8").splitlines()
    except OSError:
        return False
    return bool(files) and all((folder / file).exists() for file in files)
