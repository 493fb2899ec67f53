"""Whether a shop's status word keeps a review from being shown."""

from producer.errors import RowError, quoted
from producer.fields.cells import FALSE_WORDS, TRUE_WORDS, as_text, is_missing
from producer.layouts import name_key

_PUBLISHED = {
    name_key(word)
    for word in (*TRUE_WORDS, "ok", "published", "publish", "approved", "auto-approved")
} | {"active", "live", "visible", "public", "accepted", "featured", "notyet"}
"""Judge.me's "not-yet" is uncurated, and such a review is live unless it is also unpublished."""
_WITHHELD = {
    name_key(word): reason
    for reason, words in {
        "spam": ("spam",),
        "rejected by the shop": ("rejected", "declined", "disapproved", "denied", "blocked"),
        "removed by the shop": ("deleted", "removed", "trash", "post-trashed", "archived"),
        "unpublished": (
            *FALSE_WORDS,
            *("unpublished", "not published", "unapproved", "not approved", "pending"),
            *("hold", "draft", "hidden", "inactive", "disabled", "flagged", "submitted"),
            *("escalated", "pending approval", "awaiting moderation", "private"),
        ),
    }.items()
    for word in words
}


def withheld_because(value: object, column: str, *, certainly_status: bool) -> str | None:
    """Why the review is not shown, or None if it is.

    A column that merely has a likely name may hold anything, such as a reviewer's home state, so
    only one that is certainly a moderation status has its unknown words refused.
    """
    if is_missing(value):
        return None
    word = name_key(as_text(value, column)[:100])
    if certainly_status and word not in _PUBLISHED and word not in _WITHHELD:
        raise RowError(
            f"{column} {quoted(value)} is not a known status; "
            "to load rows whatever their status use --column status="
        )
    return _WITHHELD.get(word)
