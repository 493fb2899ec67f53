"""Blocks as static files, for a shop that exposes no server."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from revsum.block.values import MARK
from revsum.errors import InputError
from revsum.export import replacing, reporting

_LONGEST_NAME = 200


@dataclass(frozen=True, kw_only=True, slots=True)
class BlockExport:
    written: int
    """The products that have a file."""
    empty: int
    """Those of them that have no text, whose file shows nothing."""
    removed: int
    """The files of products that are no longer stored."""


def file_name(product_id: str) -> str:
    """Percent-encoded, which a shop's templates can do too, and never a hidden file or a flag."""
    name = quote(product_id, safe="")
    if name[0] in ".-":
        name = f"%{ord(name[0]):02X}{name[1:]}"
    if len(name) > _LONGEST_NAME:
        name = f"+{hashlib.sha256(product_id.encode()).hexdigest()}"
    return f"{name}.html"


def is_block(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="ascii", errors="replace") as file:
        return file.read(len(MARK)) == MARK


def write_folder(
    folder: Path, fragments: Iterable[tuple[str, str | None]], *, is_everything: bool
) -> BlockExport:
    """A fragment is None for a product that is gone. Files that are not blocks are left alone."""
    written: dict[Path, bool] = {}
    gone, refused = set(), []
    with reporting(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for product_id, html in fragments:
            path = folder / file_name(product_id)
            if html is None:
                gone.add(path)
            elif path.exists() and not is_block(path):
                refused.append(path)
            else:
                written[path] = html == MARK
                # An unchanged file keeps its time, so that it is not uploaded again.
                if not path.exists() or path.read_bytes() != html.encode():
                    with replacing(path) as file:
                        file.write(html)
        if is_everything:
            gone.update(folder.glob("*.html"))
        stale = list(filter(is_block, gone.difference(written)))
        for path in stale:
            path.unlink()
    if refused:
        raise InputError(
            f"{refused[0]} is not a block, so it was left as it is. The other files are up to "
            "date. Give the blocks a folder of their own."
        )
    return BlockExport(written=len(written), empty=sum(written.values()), removed=len(stale))
