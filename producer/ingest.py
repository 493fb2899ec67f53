"""Store the reviews of files or records: read all of them first, then apply the changes."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path

from db.aliases import has_old_reviews
from db.connection import Database
from db.values import RecipeChoice
from producer.errors import InputError
from producer.identity import IsOld
from producer.options import ReadOptions
from producer.reading import check_request, read_files, read_records
from producer.rejects import rejects_file
from producer.report import IngestReport, Preview
from producer.spool import Spool
from producer.storing import delete_unmentioned, store_spool
from producer.tally import Tally

PREVIEW_ROWS = 5


def ingest_files(
    database: Database,
    paths: Sequence[Path],
    *,
    options: ReadOptions,
    recipe: RecipeChoice,
    replace: bool = False,
    rejects: Path | None = None,
    on_rows: Callable[[int], None] | None = None,
) -> IngestReport:
    """Store the files' reviews; `-` is standard input. On InputError nothing was stored.

    `on_rows` is told how many more rows have been read since it was last called.
    """
    with closing(Spool()) as spool:
        with _if_stopped(lambda: "Stopped while reading. Nothing was stored."):
            tally = _read(paths, options, spool, rejects, on_rows, _old_products(database))
        return _store(database, spool, recipe, tally, replace=replace)


def ingest_records(
    database: Database,
    records: Iterable[Mapping[str, object]],
    *,
    recipe: RecipeChoice,
    replace: bool = False,
) -> IngestReport:
    """Store records with the native fields. A rejection's `line` is its position, from 1."""
    with closing(Spool()) as spool:
        # Records have no rejects file to hold the rest.
        tally = Tally(rejections_kept=math.inf)
        read_records(records, spool, tally, _old_products(database))
        return _store(database, spool, recipe, tally, replace=replace)


def preview_files(
    paths: Sequence[Path],
    *,
    options: ReadOptions,
    rejects: Path | None = None,
    on_rows: Callable[[int], None] | None = None,
) -> Preview:
    """Read and check the files to their ends as ingest would, and store nothing."""
    with closing(Spool()) as spool:
        tally = _read(paths, options, spool, rejects, on_rows, lambda _: False)
        for verdict in spool.verdicts():
            tally.duplicate += verdict.duplicates
            if verdict.withheld:
                tally.skipped[verdict.withheld] += 1
            elif verdict.change.deleted:
                tally.unchanged += 1
            else:
                tally.added += 1
                tally.product_ids.add(verdict.change.product_id)
        return Preview(report=tally.report(), first_rows=spool.first_reviews(PREVIEW_ROWS))


def _read(
    paths: Sequence[Path],
    options: ReadOptions,
    spool: Spool,
    rejects: Path | None,
    on_rows: Callable[[int], None] | None,
    is_old: IsOld,
) -> Tally:
    check_request(paths, options)
    if rejects and rejects.exists() and any(p.exists() and p.samefile(rejects) for p in paths):
        raise InputError(f"{rejects}: the rejects file would overwrite an input. Name another.")
    with rejects_file(rejects) as write_reject:
        tally = Tally(on_rows=on_rows, write_reject=write_reject)
        read_files(paths, options, spool, tally, is_old)
    return tally


def _old_products(database: Database) -> IsOld:
    return cache(partial(has_old_reviews, database))


def _store(
    database: Database, spool: Spool, recipe: RecipeChoice, tally: Tally, *, replace: bool
) -> IngestReport:
    # A review that seems to be missing may be in the part that could not be read.
    complete = tally.report().complete
    with _if_stopped(lambda: _stored_so_far(tally)):
        store_spool(database, spool, recipe, tally)
        if replace and complete:
            delete_unmentioned(database, spool, recipe, tally)
    return tally.report(replace_ignored=replace and not complete)


@contextmanager
def _if_stopped(describe: Callable[[], str]) -> Iterator[None]:
    """Ctrl-C and SIGTERM go on their way, with a note of what they leave behind."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit) as stop:
        stop.add_note(describe())
        raise


def _stored_so_far(tally: Tally) -> str:
    # The batch in hand may have been committed and not yet counted.
    return (
        f"Stopped while storing {tally.read:,} rows. At least this much is stored and queued: "
        f"{tally.added:,} added, {tally.changed:,} changed, {tally.deleted:,} deleted. "
        "Load the same input again to finish; nothing is stored twice."
    )
