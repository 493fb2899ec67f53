from types import SimpleNamespace

import pytest
from huggingface_hub import constants
from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

from worker.pipeline.models import download
from worker.pipeline.models.model_files import needed_files
from worker.pipeline.progress import Progress

COMMIT = "c" * 40
SHARDS = ["model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"]
SMALL = ["config.json", "tokenizer.json", "modules.json", "1_Pooling/config.json"]
SIZE = 100


class Hub(Progress):
    """One repository, served as Xet would, and the progress that its downloads report."""

    def __init__(self, cache):
        self.repository = cache / "models--made--up"
        self.folder = self.repository / "snapshots" / COMMIT
        self.fetched, self.listings, self.is_reachable = [], 0, True
        self.total = self.done = 0

    def leave(self, *files):
        for file in files:
            (self.folder / file).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / file).touch()
        (self.repository / "refs").mkdir(exist_ok=True)
        (self.repository / "refs/main").write_text(COMMIT)

    def model_info(self, *_, **__):
        self.listings += 1
        if not self.is_reachable:
            raise ConnectionError
        files = [*SMALL, *SHARDS, "consolidated.safetensors"]
        return SimpleNamespace(siblings=[SimpleNamespace(rfilename=f, size=SIZE) for f in files])

    def fetch(self, _name, file, *, revision, tqdm_class):
        if not (self.folder / file).exists():
            self.fetched.append(file)
            self.leave(file)
            options = {"reconstruction_desc": file, "log_level": 0, "tqdm_class": tqdm_class}
            with XetDownloadProgressReporter(**options) as reporter:
                reporter.update_progress(Finished())
        return str(self.folder / file)

    def begin(self, step, total, *, in_bytes=False):
        self.total = total

    def advance(self, amount):
        self.done += amount


class Finished:
    total_bytes = total_bytes_completed = total_transfer_bytes_completed = SIZE
    total_bytes_completion_rate = total_transfer_bytes_completion_rate = None


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = Hub(tmp_path)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", tmp_path / "assets")
    monkeypatch.setattr(download, "HfApi", lambda: hub)
    monkeypatch.setattr(download, "hf_hub_download", hub.fetch)
    return hub


@pytest.mark.parametrize(
    "left",
    [[], ["config.json", SHARDS[0]], ["config.json", "tokenizer.json", *SHARDS], SMALL + SHARDS],
)
def test_what_is_missing_is_fetched_and_counted_once(hub, left):
    if left:
        hub.leave(*left)
    for _ in range(2):
        assert download.model_folder("made/up", hub) == hub.folder
    assert sorted(hub.fetched + left) == sorted(SMALL + SHARDS)
    assert hub.done == hub.total == SIZE * len(hub.fetched)
    assert hub.listings == 1


def test_a_file_that_has_since_gone_is_fetched_again(hub):
    (download.model_folder("made/up", hub) / "tokenizer.json").unlink()
    assert (download.model_folder("made/up", hub) / "tokenizer.json").exists()


def test_with_no_network_only_whole_weights_are_used(hub):
    hub.is_reachable = False
    hub.leave(*SMALL, SHARDS[0])
    with pytest.raises(ConnectionError):
        download.model_folder("made/up", hub)
    hub.leave(SHARDS[1])
    assert download.model_folder("made/up", hub) == hub.folder


@pytest.mark.parametrize(
    ("needed", "others"),
    [
        (SHARDS, ["consolidated.safetensors", "pytorch_model.bin"]),
        (["model.safetensors", "2_Dense/pytorch_model.bin"], ["model.fp16.safetensors"]),
        (["pytorch_model.bin"], ["training_args.bin", "openvino/model.bin"]),
    ],
)
def test_one_copy_of_the_weights_is_needed(needed, others):
    assert needed_files(others + needed) == needed


def test_training_logs_are_not_needed():
    assert needed_files(["all_results.json", "trainer_state.json", *SMALL]) == SMALL
