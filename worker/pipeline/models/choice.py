"""Which model fills each role, and where it runs."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from worker.pipeline.models.roles import Role

Precision = Literal["auto", "fp32", "bf16", "fp16", "int8"]

REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "deepset/tinyroberta-squad2": "12b287c9df677e28b07f0a023850dba68c997dbf",
    "nlptown/bert-base-multilingual-uncased-sentiment": "8f6f4e3a8f70be4b65d3a4a8762b6d781cda240d",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "facebook/bart-large-cnn": "37f520fa929c961707657b28798b30c003dd100b",
    "facebook/bart-large-mnli": "d7645e127eaf1aefc7862fd59a17a5aa8558b8ce",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": "31b70e2e869a7173562077fd711b654946d38674",
    "cross-encoder/nli-deberta-v3-small": "fa2804872c3b4bd748f38c0185cc85775361e735",
    "distilbert/distilbert-base-cased-distilled-squad": "564e9b582944a57a3e586bbb98fd6f0a4118db7f",
}
"""The default models' commits on the hub, so that every worker has the same weights."""

_SAMPLE_BYTES = 1 << 20


def name_and_revision(name: str) -> tuple[str, str | None]:
    """A hub name may end in `@REVISION`."""
    repository, _, revision = name.partition("@")
    return repository, revision or REVISIONS.get(repository)


@dataclass(frozen=True, kw_only=True, slots=True)
class ChatServer:
    url: str = field(repr=False)
    api_key: str | None = field(repr=False)
    timeout_seconds: float
    retries: int
    concurrency: int
    extra: Mapping[str, object] = field(repr=False)
    """Further fields for each request. One that is None is left out."""


@dataclass(frozen=True, kw_only=True, slots=True)
class ModelChoice:
    names: Mapping[Role, str]
    """A hub name or a folder for each role."""
    device: str = "auto"
    precision: Precision = "auto"
    chat_server: ChatServer | None = None
    """With none, the chat model runs in this process like the others."""

    def fingerprint(self, role: Role) -> str:
        """Device and precision are left out, so that unlike workers share their results."""
        name = self.names[role]
        if role is Role.CHAT and self.chat_server and self.chat_server.extra:
            return f"{name} {json.dumps(self.chat_server.extra, sort_keys=True)}"
        folder = Path(name).expanduser()
        # An empty path is the working directory.
        if name and folder.is_dir():
            return _folder_fingerprint(folder.resolve())
        return "@".join(filter(None, name_and_revision(name)))


@cache
def _folder_fingerprint(folder: Path) -> str:
    """By content: a folder that is trained again keeps its name, and a copy changes it."""
    fingerprint = hashlib.blake2b(digest_size=16)
    for path in sorted(folder.iterdir()):
        if path.suffix not in (".json", ".safetensors", ".bin"):
            continue
        size = path.stat().st_size
        with path.open("rb") as file:
            for offset in range(0, size, max(size // 16, _SAMPLE_BYTES)):
                file.seek(offset)
                fingerprint.update(file.read(_SAMPLE_BYTES))
    return fingerprint.hexdigest()
