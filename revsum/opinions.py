"""How reviews are read, with nothing stored."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from db import reading, schema
from db.connection import Database
from db.values import RecipeChoice
from producer.options import ReadOptions
from producer.report import IngestReport
from worker.jobs.model_holder import ModelHolder
from worker.pipeline.progress import Progress
from worker.pipeline.values import Opinion


@dataclass(frozen=True, kw_only=True, slots=True)
class ReadOpinion:
    """`text` is the review's cleaned text from `start_char` to `end_char`."""

    product_id: str
    review_id: str
    start_char: int
    end_char: int
    text: str
    polarity: str
    aspects: tuple[str, ...]
    """Empty for an opinion on none of the product's aspects."""
    targets: tuple[str, ...]
    """The words that name what is judged, if any do."""
    topics: tuple[str, ...]
    """What the reader takes it to be about, whatever the product's aspects are."""
    hazard: bool
    """It reports fire, a shock, injury, illness or the like."""

    @classmethod
    def of(cls, product_id: str, opinion: Opinion) -> "ReadOpinion":
        return cls(
            product_id=product_id,
            review_id=opinion.review.review_id,
            start_char=opinion.span.start,
            end_char=opinion.span.end,
            text=opinion.text,
            polarity=opinion.polarity.value,
            aspects=opinion.aspects,
            targets=opinion.targets,
            topics=opinion.topics,
            hazard=opinion.is_hazard,
        )


@dataclass(frozen=True, kw_only=True, slots=True)
class OpinionReport:
    ingest: IngestReport
    """How the files' rows were taken. None was stored."""
    opinions: tuple[ReadOpinion, ...]
    unread_count: int
    """Reviews in another language than English."""


@contextmanager
def scratch_database(
    files: Sequence[Path], options: ReadOptions, recipe: RecipeChoice, progress: Progress
) -> Iterator[tuple[Database, IngestReport]]:
    """Files pass through a database of their own, so that they are read as `ingest` reads them."""
    from producer.ingest import ingest_files

    with (
        TemporaryDirectory() as folder,
        closing(Database(f"sqlite:///{folder}/reviews.db", None)) as database,
    ):
        schema.require_current(database)
        progress.begin("Reading rows", None)
        yield database, ingest_files(database, files, options=options, recipe=recipe)


def read_opinions(
    database: Database, report: IngestReport, holder: ModelHolder, progress: Progress
) -> OpinionReport:
    from worker.jobs.preview import opinions_of

    opinions: list[ReadOpinion] = []
    unread, product_ids = 0, list(reading.product_ids(database))
    for done, product_id in enumerate(product_ids):
        progress.product(product_id, done, len(product_ids))
        found = opinions_of(database, product_id, holder, progress)
        opinions += [ReadOpinion.of(product_id, each) for each in found.opinions]
        unread += len(found.unread)
    return OpinionReport(ingest=report, opinions=tuple(opinions), unread_count=unread)
