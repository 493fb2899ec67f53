"""`show`, `export` and `changes`."""

import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import revsum
from revsum.cli import options as flag
from revsum.cli.terminal import say, say_json
from revsum.errors import InputError, NotFoundError


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


def show(
    product_id: Annotated[str, typer.Argument(metavar="PRODUCT")],
    aspect: flag.Aspect = None,
    rating: Annotated[int | None, typer.Option(min=0, max=5, help="One star rating.")] = None,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """Show a product. With --aspect or --rating, one summary with its key points and evidence."""
    with revsum.Revsum(database_url) as service:
        product = service.show(product_id)
    summary = None
    if aspect is not None or rating is not None:
        name = (aspect or "overall").lower()
        summary = product.summary(name, rating or 0)
        if summary is None:
            there = [each.aspect for each in product.summaries if each.rating == (rating or 0)]
            raise NotFoundError(
                f"{product_id} has no {name} summary{f' at {rating} stars' if rating else ''} "
                f"(it has: {', '.join(there) or 'none'})."
            )
    if json:
        say_json(replace(product, summaries=(summary,)) if summary else product)
        return
    from revsum.cli.product_view import print_product, print_summary

    if summary:
        print_summary(product, summary)
    else:
        print_product(product)


def export(
    product_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[PRODUCT]...", help="All, if none is named.")
    ] = None,
    format: Annotated[
        Format | None, typer.Option(help="By default from the output's name, else jsonl.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Else standard output.")
    ] = None,
    database_url: flag.DatabaseUrl = None,
    json: Annotated[bool, typer.Option("--json", help="The same as --format jsonl.")] = False,
) -> None:
    """Write the summaries as JSON Lines or CSV."""
    named_csv = output is not None and output.suffix.lower() == ".csv"
    is_csv = not json and (format is Format.CSV or (format is None and named_csv))
    from revsum.export import write_csv, write_json_lines

    write = write_csv if is_csv else write_json_lines
    with revsum.Revsum(database_url) as service:
        products = [service.show(each) for each in product_ids] if product_ids else service.export()
        if output is None:
            write(products, sys.stdout)
            return
        # Whoever reads the file sees the old export or the new, never part of one.
        partial = output.with_name(f"{output.name}.partial")
        try:
            # Without the mark, Excel reads UTF-8 as the local code page.
            with partial.open("w", encoding="utf-8-sig" if is_csv else "utf-8", newline="") as file:
                write(products, file)
            partial.replace(output)
        except OSError as error:
            raise InputError(f"Cannot write {output}: {error.strerror}.") from None
        finally:
            if partial.exists():
                partial.unlink()


def changes(
    after: Annotated[int, typer.Option(min=0, max=2**63 - 1, help="The last cursor handled.")] = 0,
    limit: Annotated[int, typer.Option(min=1, max=1_000_000)] = 1000,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """List the products that were published or deleted, in order."""
    with revsum.Revsum(database_url) as service:
        found = service.changes(after, limit=limit)
    if json:
        say_json(found)
        return
    for change in found:
        say(f"{change.cursor}\t{change.kind}\t{change.product_id}")
