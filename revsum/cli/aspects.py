"""`aspects`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import revsum
from revsum.cli import options as flag
from revsum.cli.terminal import say, say_json
from revsum.errors import InputError
from worker.pipeline.aspects.sets import built_in_sets, to_toml


def aspects(
    product_id: Annotated[
        str | None, typer.Argument(metavar="[PRODUCT]", help="With none, the built-in sets.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write a new file to edit, for --aspects.")
    ] = None,
    rediscover: Annotated[
        bool, typer.Option("--rediscover", help="Queue a job. Each looks for further aspects.")
    ] = False,
    rename: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="OLD NEW", help="If NEW is another aspect, the two are merged."),
    ] = None,
    drop: Annotated[str | None, typer.Option(metavar="ASPECT", help="Stop publishing it.")] = None,
    restore: Annotated[
        str | None, typer.Option(metavar="ASPECT", help="Undo its rename, merge or drop.")
    ] = None,
    database_url: flag.DatabaseUrl = None,
    broker_url: flag.BrokerUrl = None,
    json: flag.Json = False,
) -> None:
    """Show a product's aspects, with how many reviews have an opinion on each, or edit them."""
    changes = sum(each is not None for each in (rename, drop, restore))
    if changes > 1:
        raise InputError("Give one of --rename, --drop and --restore at a time.")
    if product_id is None:
        if output or rediscover or changes:
            raise InputError("Name the product: revsum aspects PRODUCT")
        sets = {name: [each.name for each in its] for name, its in built_in_sets().items()}
        say_json(sets) if json else say("\n".join(f"{k}: {', '.join(v)}" for k, v in sets.items()))
        return
    with revsum.Revsum(database_url, broker_url=broker_url) as service:
        if rename is not None:
            service.rename_aspect(product_id, *rename)
        elif drop is not None:
            service.drop_aspect(product_id, drop)
        elif restore is not None:
            service.restore_aspect(product_id, restore)
        if changes:
            say("The next job publishes the change. Start a worker, or: revsum run", stderr=True)
        product, found = service.show(product_id), service.aspects(product_id)
        edits = service.aspect_edits(product_id)
        if rediscover:
            service.requeue(product_id)
            say("Queued for another look. Start a worker, or: revsum run", stderr=True)
    counts = {each.aspect: each.review_count for each in product.summaries if not each.rating}
    if json:
        say_json(
            [{**each.model_dump(), "review_count": counts.get(each.name, 0)} for each in found]
        )
    elif found:
        width = max(len(each.name) for each in found)
        for each in sorted(found, key=lambda each: -counts.get(each.name, 0)):
            terms = ", ".join((*each.terms, *each.cues)[:6])
            say(f"{each.name:<{width}}  {counts.get(each.name, 0):>6,}  {terms}".rstrip())
    for edit in edits:
        fate = f"published as {edit.becomes}" if edit.becomes else "dropped"
        say(f"Edited: {edit.aspect} is {fate}.", stderr=json)
    if not (found or edits):
        reason = (
            "too few reviews share a subject" if product.revision else "it awaits its first run"
        )
        say(f"{product_id} has no aspects yet: {reason}.", stderr=True)
    if output:
        _write(found, output)


def _write(found: tuple[revsum.Aspect, ...], output: Path) -> None:
    if not found:
        raise InputError(f"There is nothing to write to {output}.")
    try:
        with output.open("x", encoding="utf-8") as file:
            file.write(to_toml(found))
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}. Name a new file.") from None
    say(f"Edit it, then: revsum requeue PRODUCT --aspects {output}", stderr=True)
