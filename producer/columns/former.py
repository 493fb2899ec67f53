"""How the first release may have read a file: by names, and with the flags that it asked for."""

from dataclasses import replace

from producer.columns.meaning import Columns
from producer.columns.names import ByField

_IN_AN_ID = ("review_id", "title", "text", "pros", "cons", "rating", "author", "created_at")


def former_readings(named: ByField, now: Columns) -> list[Columns]:
    """The likeliest first, and only those that can give a row another id than it gets now."""
    current = _for_ids(now.by_field)
    by_name = {k: v for k, v in _for_ids(named).items() if k not in ("pros", "cons")}
    texts = [by_name.get("text"), current.get("text")]
    if "text" not in by_name:
        texts += [current.get("pros"), current.get("cons")]
    starts = [by_name | {"text": text} for text in texts if text] or [by_name]
    readings: list[ByField] = []
    for reading in starts:
        # Whoever had to name the text may well have named these too.
        for field in ("text", "rating", "created_at"):
            if field != "text" and field in current:
                reading = reading | {field: current[field]}
            if reading not in readings and (reading != current or now.thumbs):
                readings.append(reading)
    return [replace(now, by_field=reading, thumbs=False) for reading in readings]


def _for_ids(by_field: ByField) -> dict[str, tuple[str, ...]]:
    return {field: by_field[field] for field in _IN_AN_ID if by_field.get(field)}
