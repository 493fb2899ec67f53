"""The Python API. Each command of the command line is one method here."""

import dataclasses
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from db import evidence, feed, hiding, listing, monitoring, reading, removal, requeueing, schema
from db.connection import Database
from db.recipes import RecipeBody
from db.settings import DatabaseSettings, QueueSettings
from db.values import MAX_ID_LENGTH
from producer.options import ReadOptions
from producer.report import IngestReport, Preview
from producer.settings import BrokerSettings
from producer.wake import Waker
from revsum.errors import InputError, NotFoundError, public_errors
from revsum.opinions import OpinionReport, read_opinions, scratch_database
from revsum.treatment import Treatment, recipe_choice
from worker.jobs.model_holder import ModelHolder
from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.progress import Progress
from worker.pipeline.recipe import Recipe
from worker.settings import ModelSettings

if TYPE_CHECKING:
    from worker.jobs.refresh import Refresher

File = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class RunReport:
    ingest: IngestReport | None
    """None if no file was given."""
    refreshed: tuple[str, ...]
    """The products that were summarised. Those that were already current are not among them."""
    failed: Mapping[str, str]
    """The cause, for each product that could not be."""
    stage_seconds: Mapping[str, float]


class Revsum:
    """One database, with models that load at the first `run` that needs them.

    Arguments that are left out come from `REVSUM_*` variables or `.env`.
    """

    @public_errors()
    def __init__(
        self,
        database_url: str | None = None,
        *,
        database_schema: str | None = None,
        broker_url: str | None = None,
        device: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        where = DatabaseSettings(
            **_given(database_url=database_url, database_schema=database_schema)
        )
        self._unchecked = Database(where.database_url, where.database_schema)
        self._broker_url = BrokerSettings(**_given(broker_url=broker_url)).broker_url
        self._models = ModelSettings(**_given(device=device)).choice()
        self._progress = progress or Progress()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._unchecked.close()

    @public_errors()
    def upgrade_database(self) -> None:
        """Create or migrate the tables. SQLite does this by itself."""
        schema.upgrade(self._unchecked)

    def ingest(
        self,
        *files: File,
        treatment: Treatment | None = None,
        options: ReadOptions | None = None,
        replace: bool = False,
        rejects: File | None = None,
    ) -> IngestReport:
        """Store the files' changes and queue their products. Bad rows are reported, not raised.

        With `replace`, the files are the whole truth for their products.
        """
        report = self._ingest(files, treatment, options, replace, rejects)
        self._wake(len(report.product_ids))
        return report

    @public_errors()
    def ingest_records(
        self,
        records: Iterable[Mapping[str, object]],
        *,
        treatment: Treatment | None = None,
        replace: bool = False,
    ) -> IngestReport:
        """Like `ingest`, for mappings with the native fields."""
        from producer.ingest import ingest_records

        recipe = recipe_choice(treatment)
        report = ingest_records(self._database, records, recipe=recipe, replace=replace)
        self._wake(len(report.product_ids))
        return report

    @public_errors()
    def preview(
        self, *files: File, options: ReadOptions | None = None, rejects: File | None = None
    ) -> Preview:
        """Read files as `ingest` would, and store nothing."""
        from producer.ingest import preview_files

        return preview_files(
            [Path(file) for file in files],
            options=options or ReadOptions(),
            rejects=Path(rejects) if rejects else None,
        )

    @public_errors()
    def opinions(
        self, *files: File, aspects: str | Path | None = None, options: ReadOptions | None = None
    ) -> OpinionReport:
        """Find the opinions in files' reviews, on an aspect or not, and store nothing."""
        paths, recipe = [Path(file) for file in files], recipe_choice(Treatment(aspects=aspects))
        with scratch_database(paths, options or ReadOptions(), recipe, self._progress) as loaded:
            return read_opinions(*loaded, self._holder, self._progress)

    @public_errors()
    def run(
        self,
        *files: File,
        treatment: Treatment | None = None,
        options: ReadOptions | None = None,
        replace: bool = False,
        rejects: File | None = None,
    ) -> RunReport:
        """Ingest, then bring the files' products up to date here. With no file, all that is due."""
        from worker.jobs.foreground import refresh_products

        report = self._ingest(files, treatment, options, replace, rejects) if files else None
        states = monitoring.unfinished(self._database, report.product_ids if report else None)
        failed = [product_id for product_id, state in states.items() if state == "failed"]
        if report:
            requeueing.requeue(self._database, failed, {})
        else:
            states = {key: state for key, state in states.items() if state != "failed"}
            if overrides := recipe_choice(treatment).overrides:
                requeueing.requeue(self._database, states, overrides)
        refreshed, causes, seconds = [], {}, defaultdict[str, float](float)
        for product_id, result in refresh_products(self._refresher, list(states)):
            for stage, spent in result.stage_seconds.items():
                seconds[stage] += spent
            if result.cause:
                causes[product_id] = result.cause
            else:
                refreshed.append(product_id)
        return RunReport(
            ingest=report, refreshed=tuple(refreshed), failed=causes, stage_seconds=dict(seconds)
        )

    @public_errors()
    def show(
        self, product_id: str, *, aspect: str | None = None, rating: int | None = None
    ) -> reading.Product:
        """A product's summaries, with their key points and citations.

        With an aspect or a rating, only the summaries that have it.
        """
        aspect = None if aspect is None else _checked_aspect(aspect)
        product = reading.read_product(self._database, _checked_id(product_id), aspect, rating)
        if product is None:
            raise _no_product(product_id)
        return product

    @public_errors()
    def products(
        self, search: str = "", *, state: str | None = None, after: str = "", limit: int = 100
    ) -> list[listing.ProductOverview]:
        """Products whose id, name or category holds `search`, in order of id, from `after` on."""
        if not _is_text(search):
            raise InputError("The search holds a character that no id, name or category can have.")
        after = after and _checked_id(after)
        return listing.list_products(self._database, search.strip(), state, after, limit)

    @public_errors()
    def evidence(
        self,
        product_id: str,
        claim: evidence.Claim,
        *,
        after: evidence.Place | None = None,
        limit: int = 100,
    ) -> evidence.Evidence:
        """The opinions behind an aspect, a key point or a sentence, less what is hidden."""
        if claim.key_point is not None and claim.sentence is not None:
            raise InputError("Name a key point or a sentence, not both.")
        if after and not (_is_text(after.review_id) and _is_text(after.aspect)):
            raise InputError("That is not the place of an opinion.")
        claim = dataclasses.replace(claim, aspect=_checked_aspect(claim.aspect))
        found = evidence.read_evidence(self._database, _checked_id(product_id), claim, after, limit)
        if found is None:
            if not requeueing.known_products(self._database, [product_id]):
                raise _no_product(product_id)
            raise NotFoundError(
                f"{product_id!r} has no such key point or sentence now. Read its summaries again."
            )
        return found

    @public_errors()
    def aspects(self, product_id: str) -> tuple[Aspect, ...]:
        """The product's aspects: those chosen for it, or those discovered so far."""
        category = self.show(product_id).category
        recipe = Recipe.from_stored(reading.recipe_of(self._database, product_id))
        if (chosen := recipe.fixed_aspects(category)) is not None:
            return chosen
        discovered = reading.discovered_of(self._database, product_id) or {"aspects": ()}
        return tuple(map(Aspect.model_validate, discovered["aspects"]))

    def export(self) -> Iterator[reading.Product]:
        """Every product, in order of id."""
        with public_errors():
            for product_id in reading.product_ids(self._database):
                if product := reading.read_product(self._database, product_id):
                    yield product

    @public_errors()
    def changes(self, after: int = 0, *, limit: int = 1000) -> list[feed.Change]:
        """The change feed. Pass the last cursor that you have handled."""
        return feed.changes_after(self._database, after, limit)

    @public_errors()
    def status(self) -> monitoring.Status:
        return monitoring.read_status(self._database, self._fingerprint)

    @public_errors()
    def ping(self) -> None:
        """Raise DatabaseError unless the database answers."""
        self._database.ping()

    @public_errors()
    def recent_jobs(self, limit: int = 1000) -> list[monitoring.FinishedJob]:
        """How the latest jobs ended and how long they took, newest first."""
        return monitoring.recent_jobs(self._database, limit)

    @public_errors()
    def failed(self, *, after: str = "", limit: int | None = None) -> list[monitoring.Failure]:
        """The products that have used up their attempts, in order of id."""
        return monitoring.read_failures(self._database, after and _checked_id(after), limit)

    @public_errors()
    def requeue(
        self,
        *product_ids: str,
        failed: bool = False,
        outdated: bool = False,
        every: bool = False,
        limit: int | None = None,
        rediscover: bool = False,
        treatment: Treatment | None = None,
    ) -> list[str]:
        """Make products due again, with fresh attempts, and return their ids.

        Every job looks for further aspects, so `rediscover` changes nothing.
        """
        database, overrides = self._database, recipe_choice(treatment).overrides
        known = requeueing.known_products(database, [_checked_id(each) for each in product_ids])
        if missing := [each for each in product_ids if each not in known]:
            raise _no_product(missing[0])
        chosen = [*product_ids, *(reading.product_ids(database) if every else ())]
        if failed:
            chosen += requeueing.failed_products(database, limit)
        if outdated:
            chosen += requeueing.outdated_products(database, self._fingerprint, limit)
        chosen = list(dict.fromkeys(chosen))[:limit]
        requeued = requeueing.requeue(database, chosen, overrides, bulk=outdated)
        self._wake(len(requeued))
        return requeued

    @public_errors()
    def delete(self, product_id: str, *review_ids: str, erase: bool = False) -> list[str]:
        """Remove reviews, or with none named the product. Return the ids that were stored.

        With `erase`, no later ingest brings those reviews back.
        """
        product_id, *checked = map(_checked_id, (product_id, *review_ids))
        if not review_ids:
            return removal.delete_product(self._database, product_id, erase=erase)
        found = removal.delete_reviews(self._database, product_id, checked, erase=erase)
        self._wake(min(len(found), 1))
        return found

    @public_errors()
    def hide(
        self,
        product_id: str,
        *,
        reason: str,
        aspect: str | None = None,
        review_id: str | None = None,
    ) -> None:
        """Withhold a product's or an aspect's text, or stop one review being quoted."""
        scope = _scope(aspect, review_id)
        if not (reason.strip() and " ".join(reason.split()).isprintable()):
            raise InputError("Give a reason, in plain text, for whoever finds the hide later.")
        product = self.show(product_id)
        if review_id and not reading.has_review(self._database, product_id, review_id):
            raise NotFoundError(f"{product_id!r} has no review {review_id!r}. Check the id.")
        names = {"overall", *(each.name for each in self.aspects(product_id))}
        names.update(summary.aspect for summary in product.summaries)
        if aspect and scope[0] not in names:
            raise NotFoundError(
                f"{product_id!r} has no aspect {aspect!r} (it has: {', '.join(sorted(names))})."
            )
        hiding.hide(self._database, product_id, *scope, reason)
        self._wake(1)

    @public_errors()
    def unhide(
        self, product_id: str, *, aspect: str | None = None, review_id: str | None = None
    ) -> None:
        """Lift the hide of exactly this scope. The text returns with the product's next job."""
        if not hiding.unhide(self._database, _checked_id(product_id), *_scope(aspect, review_id)):
            raise NotFoundError(f"{product_id!r} has no such hide. List them with: revsum hidden")
        self._wake(1)

    @public_errors()
    def hidden(self, product_id: str | None = None) -> list[hiding.Hide]:
        return hiding.read_hides(self._database, product_id and _checked_id(product_id))

    @cached_property
    def _database(self) -> Database:
        schema.require_current(self._unchecked)
        return self._unchecked

    @cached_property
    def _holder(self) -> ModelHolder:
        return ModelHolder(self._models)

    @cached_property
    def _refresher(self) -> "Refresher":
        from db.queue import WorkQueue
        from worker.jobs.refresh import Refresher
        from worker.process.shift import worker_name

        queue = WorkQueue(self._database, QueueSettings(), worker_name(os.getpid()))
        return Refresher(queue=queue, holder=self._holder, progress=self._progress)

    @cached_property
    def _waker(self) -> Waker | None:
        return Waker(self._broker_url) if self._broker_url else None

    def _wake(self, due_products: int) -> None:
        if due_products and self._waker:
            self._waker.wake(due_products)

    def _fingerprint(self, body: RecipeBody) -> str:
        return Recipe.from_stored(body).fingerprint(self._models.fingerprint)

    @public_errors()
    def _ingest(
        self,
        files: Sequence[File],
        treatment: Treatment | None,
        options: ReadOptions | None,
        replace: bool,
        rejects: File | None,
    ) -> IngestReport:
        from producer.ingest import ingest_files

        recipe, database = recipe_choice(treatment), self._database
        self._progress.begin("Reading rows", None)
        return ingest_files(
            database,
            [Path(file) for file in files],
            options=options or ReadOptions(),
            recipe=recipe,
            replace=replace,
            rejects=Path(rejects) if rejects else None,
            on_rows=self._progress.advance,
        )


def _given(**settings: object) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _is_text(value: str) -> bool:
    return "\0" not in value and value.encode(errors="replace").decode() == value


def _checked_id(value: str) -> str:
    """Refuses what no stored id can be, and what a database would refuse less clearly."""
    if not (_is_text(value) and 0 < len(value) <= MAX_ID_LENGTH):
        raise InputError(
            f"{value[:40]!r} is not an id: those have 1 to {MAX_ID_LENGTH} characters."
        )
    return value


def _checked_aspect(name: str) -> str:
    return _checked_id(name).lower()


def _scope(aspect: str | None, review_id: str | None) -> tuple[str, str]:
    if aspect is not None and review_id is not None:
        raise InputError("Name an aspect or a review, not both.")
    return (
        "" if aspect is None else _checked_aspect(aspect),
        "" if review_id is None else _checked_id(review_id),
    )


def _no_product(product_id: str) -> NotFoundError:
    return NotFoundError(
        f"There is no product {product_id!r}. Check the id, or add it: revsum run FILE"
    )
