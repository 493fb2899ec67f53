"""The reviews that `train` learns from."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from db import schema
from db.connection import Database
from db.settings import DatabaseSettings
from producer.options import ReadOptions
from revsum.cli import ingest_view
from revsum.cli.terminal import say
from revsum.opinions import scratch_database
from revsum.treatment import recipe_choice
from worker.training.corpus import Corpus, stored_corpus
from worker.training.run import Run


def read_corpus(files: Sequence[Path], options: ReadOptions, url: str | None, run: Run) -> Corpus:
    if files:
        with scratch_database(files, options, recipe_choice(None), run.progress) as (read, report):
            if not report.complete:
                say("\n".join(ingest_view.problem_lines(report)), stderr=True)
            return stored_corpus(read)
    where = DatabaseSettings(database_url=url) if url else DatabaseSettings()
    with closing(Database(where.database_url, where.database_schema)) as database:
        schema.require_current(database)
        return stored_corpus(database)
