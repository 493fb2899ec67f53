"""The commands of `revsum`. They reach its exports at call time, so help needs no SQLAlchemy."""

from collections.abc import Callable

import typer

from revsum.cli import (
    alerts,
    asking,
    aspects,
    catalogue,
    drafts,
    editing,
    evaluating,
    loading,
    operating,
    opinions,
    reading,
    serving,
    takedowns,
    training,
)

app = typer.Typer(
    help="Summaries of product reviews, per aspect and star rating, with their evidence.",
    no_args_is_help=True,
    add_completion=False,
    # Its tracebacks can show local variables, which hold passwords and reviews.
    pretty_exceptions_enable=False,
)
app.command(
    "run",
    help="Ingest files, then summarise and show their products. With no file, all that is due.",
    rich_help_panel="Load",
)(loading.load)
app.command(
    "ingest", help="Store files' reviews and queue their products.", rich_help_panel="Load"
)(loading.load)
_PANELS: dict[str, list[Callable[..., None]]] = {
    "Read": [reading.show, asking.reviews, opinions.opinions, reading.export, reading.changes],
    "Explore": [
        catalogue.products,
        catalogue.compare,
        alerts.trends,
        alerts.alerts,
        alerts.acknowledge,
        asking.ask,
    ],
    "Edit": [
        aspects.aspects,
        editing.sentences,
        editing.leave_out,
        editing.put_back,
        editing.history,
        editing.pin,
        editing.unpin,
        editing.pins,
    ],
    "Take down": [takedowns.delete, takedowns.hide, takedowns.unhide, takedowns.hidden],
    "Operate": [
        serving.serve,
        operating.worker,
        operating.status,
        operating.failed,
        drafts.diff,
        operating.requeue,
    ],
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.command(rich_help_panel="Models")(evaluating.evaluate)
app.add_typer(training.train, name="train", rich_help_panel="Models")

database = typer.Typer(help="Manage the tables.", no_args_is_help=True)
database.command()(operating.upgrade)
app.add_typer(database, name="db", rich_help_panel="Operate")
