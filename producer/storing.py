"""Apply the spool to the database, in short transactions and in product order."""

from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from itertools import groupby

from db.connection import Database
from db.reviews import store_changes, stored_review_ids
from db.values import RecipeChoice, ReviewChange
from producer.spool import Spool, Verdict
from producer.tally import Tally

BATCH_ROWS = 2000
_BATCH_CHARACTERS = 8_000_000
_STALE = "older than what is stored"
_ERASED = "erased for good"


def store_spool(database: Database, spool: Spool, recipe: RecipeChoice, tally: Tally) -> None:
    """Deletions go last: a product left with no reviews, even briefly, would be removed."""
    batch = _Batch(database, recipe, tally)
    has_deletions = False
    for verdict in spool.verdicts():
        tally.duplicate += verdict.duplicates
        if verdict.change.deleted:
            has_deletions = True
        else:
            tally.product_ids.add(verdict.change.product_id)
            batch.add(verdict.change, None)
    batch.store()
    if not has_deletions:
        return
    deletions = (verdict for verdict in spool.verdicts() if verdict.change.deleted)
    for product_id, verdicts in groupby(deletions, lambda verdict: verdict.change.product_id):
        aliases = stored_review_ids(database, product_id)
        stored = {*aliases, *filter(None, aliases.values())}
        if stored:
            tally.product_ids.add(product_id)
        for verdict in verdicts:
            batch.add(_deletion(verdict, stored), verdict.withheld)
    batch.store()


def _deletion(verdict: Verdict, stored: set[str]) -> ReviewChange:
    change = verdict.change
    if verdict.withheld and change.updated_at and change.review_id not in stored:
        # A deletion wins a tie, but a shop may approve a review without touching updated_at.
        return replace(change, updated_at=change.updated_at - timedelta(microseconds=1))
    return change


def delete_unmentioned(
    database: Database, spool: Spool, recipe: RecipeChoice, tally: Tally
) -> None:
    """Remove the stored reviews of the input's products that the input does not have."""
    for product_id in sorted(tally.product_ids):
        missing = [
            ReviewChange(product_id=product_id, review_id=review_id, deleted=True)
            for review_id, alias in stored_review_ids(database, product_id).items()
            if not spool.mentions(product_id, review_id) and not spool.mentions(product_id, alias)
        ]
        for start in range(0, len(missing), BATCH_ROWS):
            counts = store_changes(database, missing[start : start + BATCH_ROWS], recipe)
            tally.deleted += counts.deleted


class _Batch:
    """Changes waiting to be stored, apart by why they are withheld so each reason gets a count."""

    def __init__(self, database: Database, recipe: RecipeChoice, tally: Tally) -> None:
        self._database = database
        self._recipe = recipe
        self._tally = tally
        self._changes: defaultdict[str | None, list[ReviewChange]] = defaultdict(list)
        self._rows = self._characters = 0

    def add(self, change: ReviewChange, withheld: str | None) -> None:
        self._changes[withheld].append(change)
        self._rows += 1
        self._characters += len(change.text)
        if self._rows >= BATCH_ROWS or self._characters >= _BATCH_CHARACTERS:
            self.store()

    def store(self) -> None:
        tally = self._tally
        for withheld, changes in self._changes.items():
            counts = store_changes(self._database, changes, self._recipe)
            tally.added += counts.added
            tally.changed += counts.changed + counts.deleted
            tally.deleted += counts.deleted + counts.superseded
            tally.skipped[withheld or _STALE] += counts.stale
            tally.skipped[_ERASED] += counts.erased
            if withheld:
                tally.skipped[withheld] += counts.unchanged
            else:
                tally.unchanged += counts.unchanged
        self._changes.clear()
        self._rows = self._characters = 0
