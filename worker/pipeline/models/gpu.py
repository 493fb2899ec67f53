"""Find a GPU, and say so when there is one that cannot be used."""

import logging
import shutil
import warnings

import torch

logger = logging.getLogger("revsum")


def is_usable() -> bool:
    # With an old driver, torch gives the reason only as a warning.
    with warnings.catch_warnings(record=True, action="always") as caught:
        if torch.cuda.is_available():
            return True
    if shutil.which("nvidia-smi"):
        logger.warning(
            "Using the CPU, though an NVIDIA driver is installed: %s. "
            "Set REVSUM_DEVICE=cpu if that is meant.",
            _obstacle([str(each.message) for each in caught or ()]),
        )
    return False


def _obstacle(messages: list[str]) -> str:
    if torch.version.cuda is None:
        return "this build of torch has no CUDA"
    said = messages[0].partition(". ")[0] if messages else "torch sees no GPU"
    return f"{said}. This build of torch needs a driver for CUDA {torch.version.cuda}"


def tune() -> None:
    # cuDNN's attention plans anew for each shape, and nearly every batch has a new one.
    torch.backends.cuda.enable_cudnn_sdp(False)
