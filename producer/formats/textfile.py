"""A text file, gzipped or not, as lines or blocks of bounded size."""

import gzip
import io
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from producer.errors import CutShortError, InputError
from producer.formats.rows import BadRow
from producer.limits import MAX_ROW_LENGTH, MAX_SKIPPED_LENGTH

# Unrestricted, the detector takes short Western text for any of a dozen other code pages.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_MAX_CHAOS = 0.2
_SAMPLE_BYTES = 2_000_000
_BLOCK_LENGTH = 8192
_DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error, UnicodeError)
_UNDECODED_BYTE = re.compile(r"[\udc80-\udcff]")


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str

    def lines(self) -> Iterator[tuple[int, str] | BadRow]:
        """Each line with its number. Any kind of line end comes as a newline."""
        number = 0
        try:
            with self._open() as stream:
                while line := stream.readline(MAX_ROW_LENGTH + 1):
                    number += 1
                    if len(line) <= MAX_ROW_LENGTH:
                        yield number, line.removeprefix("\ufeff")
                    else:
                        yield _skip_long_line(stream, line, number)
        except _DAMAGE as error:
            raise CutShortError(number + 1, _damaged(error)) from None

    def blocks(self) -> Iterator[str]:
        """The text in pieces, for formats in which a line may be of any length."""
        number, block, damage = 1, "", None
        try:
            with self._open() as stream:
                # One large read would lose the whole lines that come just before any damage.
                while piece := stream.readline(_BLOCK_LENGTH):
                    number += piece.endswith("\n")
                    block += piece
                    if len(block) >= _BLOCK_LENGTH:
                        yield block
                        block = ""
        except _DAMAGE as error:
            damage = _damaged(error)
        if block:
            yield block
        if damage:
            raise CutShortError(number, damage)

    def undecodable(self, text: str) -> str | None:
        """The cause for rejecting this text, if some of its bytes did not fit the encoding."""
        if text.isascii() or not _UNDECODED_BYTE.search(text):
            return None
        return f"not {self.encoding} text; name the encoding with --encoding, such as cp1252"

    def _open(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(_unpacked(self.path), self.encoding, errors="surrogateescape")


def open_text(path: Path, encoding: str | None) -> TextFile:
    if encoding is not None:
        return TextFile(path, encoding)
    matches = charset_normalizer.from_bytes(
        _sample(path), cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # Bytes are not valid Unicode by chance, however odd the reviews look to the detector.
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or (match.encoding == "cp1252" and match.chaos > _MAX_CHAOS):
        raise InputError(
            "this is not text in UTF-8, UTF-16 or Windows-1252. Name its encoding with "
            "--encoding, or save it as CSV, JSON Lines or xlsx."
        )
    return TextFile(path, match.encoding.replace("_", "-"))


def _unpacked(path: Path) -> gzip.GzipFile | io.BufferedReader:
    with path.open("rb") as stream:
        gzipped = stream.read(2) == b"\x1f\x8b"
    return gzip.GzipFile(path) if gzipped else path.open("rb")


def _sample(path: Path) -> bytes:
    sample = bytearray()
    # Damage is reported by the pass that reads the rows, which knows the line.
    with _unpacked(path) as stream, suppress(*_DAMAGE):
        while len(sample) < _SAMPLE_BYTES and (block := stream.read1(65_536)):
            sample += block
        if len(sample) < _SAMPLE_BYTES and sample[-1:].isascii():
            return bytes(sample)
    # Half a character at the end would rule out the right encoding.
    ends = range(len(sample) // 4 * 4 - 4, 0, -4)
    return bytes(sample[: next((end for end in ends if sample[end : end + 2].isascii()), 0)])


def _skip_long_line(stream: io.TextIOWrapper, start: str, number: int) -> BadRow:
    cause = f"the line is longer than the limit of {MAX_ROW_LENGTH:,} characters"
    piece, skipped = start, 0
    while piece and not piece.endswith("\n"):
        skipped += len(piece)
        if skipped > MAX_SKIPPED_LENGTH:
            raise CutShortError(number, cause)
        piece = stream.readline(MAX_ROW_LENGTH)
    return BadRow(number, cause, f"{start[:200]}...")


def _damaged(error: Exception) -> str:
    return f"the file is cut short or damaged here ({error}); copy or export it again"
