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

_SAMPLE_BYTES = 1 << 20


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
        return _folder_fingerprint(folder.resolve()) if name and folder.is_dir() else name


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
