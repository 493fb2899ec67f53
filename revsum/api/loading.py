"""Store reviews, and summarise them in this process."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from db import monitoring, requeueing
from producer.options import ReadOptions
from producer.report import IngestReport, Preview
from revsum.api.connected import Connected
from revsum.errors import public_errors
from revsum.opinions import OpinionReport, read_opinions, scratch_database
from revsum.treatment import Treatment, recipe_choice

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


class Loading(Connected):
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
