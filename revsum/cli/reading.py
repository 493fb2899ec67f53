"""`show`, `export` and `changes`."""

import os
import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import revsum
from revsum.cli import options as flag
from revsum.cli.terminal import counted, say, say_json
from revsum.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from revsum.block.values import BlockStyle


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    HTML = "html"


def _look(meaning: str, metavar: str = "HEX") -> Any:
    return typer.Option(metavar=metavar, help=meaning, rich_help_panel="The block's look")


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
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="Else standard output. For the blocks of several products, a folder.",
        ),
    ] = None,
    accent: Annotated[str | None, _look("Of the open chip, such as 1a56db.")] = None,
    color: Annotated[str | None, _look("Of the text.")] = None,
    background: Annotated[str | None, _look("Of the whole block.")] = None,
    font: Annotated[str | None, _look("Families, with commas between.", "NAMES")] = None,
    database_url: flag.DatabaseUrl = None,
    json: Annotated[bool, typer.Option("--json", help="The same as --format jsonl.")] = False,
) -> None:
    """Write the summaries as JSON Lines or CSV, or the "Customers say" block as HTML."""
    from revsum.block.values import BlockStyle
    from revsum.export import replacing, write_csv, write_json_lines

    by_name = {".csv": Format.CSV, ".html": Format.HTML}.get(Path(output or "").suffix.lower())
    format = Format.JSONL if json else format or by_name or Format.JSONL
    style = BlockStyle(accent=accent, color=color, background=background, font=font)
    if style.declarations() and format is not Format.HTML:
        raise InputError("Colours and a font are for the block. Add --format html.")
    with revsum.Revsum(database_url) as service:
        if format is Format.HTML:
            _export_blocks(service, product_ids or [], output, style)
            return
        write = write_csv if format is Format.CSV else write_json_lines
        products = [service.show(each) for each in product_ids] if product_ids else service.export()
        if output is None:
            write(products, sys.stdout)
            return
        # Without the mark, Excel reads UTF-8 as the local code page.
        with replacing(Path(output), "utf-8-sig" if format is Format.CSV else "utf-8") as file:
            write(products, file)


def _export_blocks(
    service: "revsum.Revsum", product_ids: list[str], output: str | None, style: "BlockStyle"
) -> None:
    from revsum.block.files import is_block
    from revsum.export import replacing, reporting

    path, is_one = Path(output or ""), len(product_ids) == 1
    is_folder = output and (output.endswith(("/", os.sep)) or path.is_dir())
    if is_folder or (output and not is_one and path.suffix.lower() != ".html"):
        report = service.export_blocks(path, *product_ids, style=style)
        say(
            f"{counted(report.written, 'block')} in {path}, {report.empty:,} with no text to show. "
            f"Removed {report.removed:,} of deleted products.",
            stderr=True,
        )
    elif not is_one:
        raise InputError("A block is one product's. Name one, or give a folder: --output blocks/")
    elif not output:
        sys.stdout.write(service.block_html(product_ids[0], style=style))
    else:
        try:
            with replacing(path) as file:
                file.write(service.block_html(product_ids[0], style=style))
        except NotFoundError:
            with reporting(path):
                if is_block(path):
                    path.unlink()
            raise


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
