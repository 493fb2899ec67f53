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
)(loading.load)
app.command("ingest", help="Store files' reviews and queue their products.")(loading.load)
_PANELS: dict[str, list[Callable[..., None]]] = {
    "Read": [reading.show, aspects.aspects, opinions.opinions, reading.export, reading.changes],
    "Explore": [*catalogue.COMMANDS, *alerts.COMMANDS, *asking.COMMANDS],
    "Edit": [*drafts.COMMANDS, *editing.COMMANDS],
    "Operate": [operating.worker, operating.status, operating.failed, operating.requeue],
    "Take down": [takedowns.delete, takedowns.hide, takedowns.unhide, takedowns.hidden],
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.command(rich_help_panel="Operate")(serving.serve)
app.command(rich_help_panel="Models")(evaluating.evaluate)
app.add_typer(training.train, name="train", rich_help_panel="Models")

database = typer.Typer(help="Manage the tables.", no_args_is_help=True)
database.command()(operating.upgrade)
app.add_typer(database, name="db", rich_help_panel="Operate")
