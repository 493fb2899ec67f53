import threading
import warnings

import pytest
import torch

from worker.pipeline.errors import ModelError
from worker.pipeline.models.answerer import best_spans
from worker.pipeline.models.choice import ModelChoice
from worker.pipeline.models.roles import Role
from worker.pipeline.models.runtime import Runtime, cpu_limit


def runtime(batch_tokens):
    return Runtime(device=torch.device("cpu"), precision="fp32", batch_tokens=batch_tokens)


def test_batches_keep_to_the_budget_and_results_keep_their_order():
    lengths, batches = [5, 50, 5, 20, 20, 5], []

    def run(batch):
        batches.append(batch)
        return [-index for index in batch]

    assert runtime(40).in_batches(lengths, run) == [0, -1, -2, -3, -4, -5]
    assert batches == [[1], [3, 4], [0, 2, 5]]


def test_a_cpu_batch_is_not_filled_up_with_far_shorter_items():
    sizes = runtime(2000).in_batches([50] * 10 + [10] * 10, lambda batch: [len(batch)] * len(batch))
    assert sizes == [10] * 20


def test_unpadded_batches_share_the_cores_and_keep_their_order():
    lengths, cores = [n % 20 + 1 for n in range(60)], torch.get_num_threads()
    both_at_work = threading.Barrier(2, timeout=30)

    def run(batch):
        if lengths[batch[0]] <= 2:
            both_at_work.wait()
        assert torch.is_inference_mode_enabled()
        assert len({lengths[index] for index in batch}) == 1
        return [(index, threading.current_thread()) for index in batch]

    torch.set_num_threads(2)
    try:
        int8 = Runtime(device=torch.device("cpu"), precision="int8", batch_tokens=40)
        indices, threads = zip(*int8.in_batches(lengths, run), strict=True)
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(cores)
    assert (indices, len(set(threads)) > 1) == (tuple(range(60)), True)


def test_running_out_of_memory_halves_the_batch_and_loses_nothing():
    def run(batch):
        if len(batch) > 2:
            raise torch.OutOfMemoryError
        return batch

    halving = runtime(80)
    assert halving.in_batches([10] * 8, run) == list(range(8))
    assert halving.batch_tokens >> halving.halvings == 20


def test_batches_grow_again_once_memory_is_free():
    shortages = [torch.OutOfMemoryError] * 2

    def run(batch):
        if shortages:
            raise shortages.pop()
        return [len(batch)] * len(batch)

    sizes = runtime(80).in_batches([10] * 400, run)
    assert list(dict.fromkeys(sizes))[:3] == [2, 4, 8]


@pytest.mark.parametrize(
    ("build", "said"),
    [
        ("13.0", "too old (found 12020). This build of torch needs a driver for CUDA 13.0"),
        (None, "no CUDA"),
    ],
)
def test_a_gpu_that_cannot_be_used_is_not_passed_over_in_silence(monkeypatch, caplog, build, said):
    def is_available():
        warnings.warn("The driver is too old (found 12020). Please update it.", stacklevel=1)
        return False

    monkeypatch.setattr(torch.cuda, "is_available", is_available)
    monkeypatch.setattr(torch.version, "cuda", build)
    monkeypatch.setattr("shutil.which", lambda name: name)
    assert Runtime.choose("auto", "auto").device_name == "cpu"
    assert said in caplog.text


def test_one_item_that_does_not_fit_is_an_error():
    def run(batch):
        raise torch.OutOfMemoryError

    with pytest.raises(torch.OutOfMemoryError):
        runtime(80).in_batches([10] * 3, run)


@pytest.mark.parametrize(("machine", "precision"), [("x86_64", "int8"), ("aarch64", "fp32")])
def test_a_processor_gets_int8_where_that_runs(monkeypatch, machine, precision):
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    assert Runtime.choose("cpu", "auto").precision == precision


def test_an_unusable_device_names_its_setting():
    with pytest.raises(ModelError, match="REVSUM_DEVICE"):
        Runtime.choose("cuda:99", "auto")


def test_threads_respect_a_containers_quota(tmp_path):
    (tmp_path / "cpu.max").write_text("150000 100000\n")
    assert cpu_limit(tmp_path / "cpu.max") == 1


def test_the_best_span_is_in_the_passage_and_ends_after_it_starts():
    starts, ends = torch.tensor([[9.0, 0, 0, 5, 0]]), torch.tensor([[9.0, 0, 4, 0, 3]])
    firsts, lasts, scores = best_spans(
        starts, ends, torch.tensor([[False, False, True, True, True]])
    )
    assert (firsts, lasts, scores.tolist()) == ([3], [4], [8.0])


def test_a_folders_fingerprint_follows_its_content_and_not_its_name(tmp_path):
    def fingerprint(name, weights):
        (tmp_path / name).mkdir()
        (tmp_path / name / "model.safetensors").write_bytes(weights)
        return ModelChoice(names={Role.READER: str(tmp_path / name)}).fingerprint(Role.READER)

    assert fingerprint("a", b"one") == fingerprint("b", b"one") != fingerprint("c", b"two")


def test_int8_batches_hold_one_length_so_that_no_padding_moves_a_result():
    exact = Runtime(device=torch.device("cpu"), precision="int8", batch_tokens=1000)
    assert exact.in_batches([10, 11, 10], lambda batch: [len(batch)] * len(batch)) == [2, 1, 2]


def test_later_blocks_are_tokenised_while_an_earlier_one_is_in_use():
    last_is_done = threading.Event()

    def tokenizer(texts):
        if "e" in texts:
            last_is_done.set()
        return texts

    ahead = Runtime(device=torch.device("cpu"), precision="fp32", batch_tokens=9, block_texts=2)
    blocks = ahead.tokenised(tokenizer, "abcde")
    assert next(blocks) == ["a", "b"]
    assert last_is_done.wait(30)
    assert list(blocks) == [["c", "d"], ["e"]]
