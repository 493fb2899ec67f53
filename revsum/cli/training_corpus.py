"""The reviews that `train` learns from."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from db import schema
from db.connection import Database
from db.settings import DatabaseSettings
from producer.ingest import ingest_files
from producer.options import ReadOptions
from revsum.cli import ingest_view
from revsum.cli.terminal import say
from revsum.treatment import recipe_choice
from worker.training.corpus import Corpus, stored_corpus
from worker.training.run import Run


def read_corpus(files: Sequence[Path], options: ReadOptions, url: str | None, run: Run) -> Corpus:
    """Files pass through a database of their own, so that they are read as `ingest` reads them."""
    with ExitStack() as stack:
        if files:
            url = f"sqlite:///{stack.enter_context(TemporaryDirectory())}/reviews.db"
        where = DatabaseSettings(database_url=url) if url else DatabaseSettings()
        database = stack.enter_context(closing(Database(where.database_url, where.database_schema)))
        schema.require_current(database)
        if files:
            run.progress.begin("Reading rows", None)
            report = ingest_files(database, files, options=options, recipe=recipe_choice(None))
            if not report.complete:
                say("\n".join(ingest_view.problem_lines(report)), stderr=True)
        return stored_corpus(database)
