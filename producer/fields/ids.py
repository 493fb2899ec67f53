"""Product and review ids: those that a row gives, and those made for rows that give none."""

import hashlib
import re
import unicodedata
from datetime import datetime
from urllib.parse import unquote

from db.values import MAX_ID_LENGTH
from producer.errors import RowError, quoted
from producer.fields.cells import NULL_WORDS, as_text

_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d+")
_WHOLE_NUMBER_WITH_POINT = re.compile(r"[1-9]\d*\.0")
_UNSTORABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_ID_IN_LINK = re.compile(r"[?&#:](?:review_?id|rid)=([^&#\s]+)", re.IGNORECASE)
_SPREADSHEET_PRECISION = 1e15


def parse_id(value: object, field: str) -> str:
    """An id exactly as given, without the space around it. Empty if there is none."""
    if isinstance(value, bool) or not isinstance(value, str | int | float | None):
        raise RowError(f"{field} is a {type(value).__name__}, not text or a number")
    if isinstance(value, float) and abs(value) >= _SPREADSHEET_PRECISION:
        raise _rounded(value, field)
    text = as_text(value, field).strip()
    if len(text) > MAX_ID_LENGTH:
        raise RowError(f"{field} has {len(text):,} characters; the limit is {MAX_ID_LENGTH}")
    if _UNSTORABLE.search(text):
        raise RowError(f"{field} {quoted(text)} holds a control character or broken Unicode")
    return text


def parse_exported_id(value: object, field: str) -> str:
    """An id from a file, which a spreadsheet or data frame may have taken for a number."""
    if isinstance(value, str) and _is_plain(value):
        return value
    text = parse_id(value, field)
    if _ROUNDED.fullmatch(text):
        raise _rounded(text, field)
    if _WHOLE_NUMBER_WITH_POINT.fullmatch(text):
        return text.removesuffix(".0")
    return "" if text.lower() in NULL_WORDS else text


def id_in_link(value: object, field: str) -> str:
    """The review's id in the address of its page. The rest of the address may change."""
    match = _ID_IN_LINK.search(as_text(value, field))
    return parse_id(unquote(match[1]), field) if match else ""


def _is_plain(text: str) -> bool:
    return text.isalnum() and len(text) <= MAX_ID_LENGTH and text.lower() not in NULL_WORDS


def _rounded(value: object, field: str) -> RowError:
    return RowError(
        f"{field} {quoted(value)} was rounded by a spreadsheet; "
        "export again with that column as text"
    )


def content_id(
    *, title: str, text: str, rating: float | None, author: str, created_at: datetime | None
) -> str:
    """The id of a row that has none, from its content before any cleaning.

    Stored reviews are known by these ids, so any change here would load them all a second time.
    """
    content = [
        _as_typed(title),
        _as_typed(text),
        "" if rating is None else f"{rating:g}",
        _as_typed(author),
        # Spreadsheets keep less than a second unreliably.
        "" if created_at is None else created_at.isoformat(timespec="seconds"),
    ]
    return hashlib.sha256("\x1f".join(content).encode(errors="surrogatepass")).hexdigest()[:20]


def _as_typed(text: str) -> str:
    """Undo only what saving the file on another system changes."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n").strip())
