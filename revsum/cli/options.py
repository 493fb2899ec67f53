"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from producer.options import DateOrder
from revsum.errors import InputError

_SERVICE, _HOW, _READING = (
    "Connections",
    "How to summarise (stored with the product)",
    "Reading files",
)

Json = Annotated[bool, Option("--json", help="Print JSON.")]
DatabaseUrl = Annotated[
    str | None,
    Option(metavar="URL", help="In place of REVSUM_DATABASE_URL.", rich_help_panel=_SERVICE),
]
BrokerUrl = Annotated[
    str | None,
    Option(metavar="URL", help="In place of REVSUM_BROKER_URL.", rich_help_panel=_SERVICE),
]
Device = Annotated[str | None, Option(help="auto, cpu, cuda or cuda:N.")]

Profile = Annotated[str | None, Option(help="fused, fast, fluent or paper.", rich_help_panel=_HOW)]
Aspects = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE",
        help="auto, a built-in set (see: revsum aspects) or a TOML file.",
        rich_help_panel=_HOW,
    ),
]
MaxWords = Annotated[int | None, Option(help="A summary's length.", rich_help_panel=_HOW)]
MinReviews = Annotated[int | None, Option(help="Smaller groups get no text.", rich_help_panel=_HOW)]
Prose = Annotated[
    str | None,
    Option(help="Which summaries a model writes: overall, main or all.", rich_help_panel=_HOW),
]
NeverQuote = Annotated[
    str | None,
    Option(metavar="FILE", help="Phrases to keep out, one a line.", rich_help_panel=_HOW),
]

Product = Annotated[
    str | None,
    Option(metavar="ID", help="For a file with no product column.", rich_help_panel=_READING),
]
Replace = Annotated[
    bool,
    Option(
        "--replace",
        help="The files are the whole truth for their products.",
        rich_help_panel=_READING,
    ),
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="FIELD=NAME",
        help="A field's column, by name or number.",
        rich_help_panel=_READING,
    ),
]
RatingScale = Annotated[
    float | None, Option(help="The best possible rating.", rich_help_panel=_READING)
]
Encoding = Annotated[str | None, Option(help="Such as cp1250.", rich_help_panel=_READING)]
Dates = Annotated[
    DateOrder | None, Option(help="How to read 01/02/2024.", rich_help_panel=_READING)
]
Sheet = Annotated[str | None, Option(help="A workbook's sheet.", rich_help_panel=_READING)]
Header = Annotated[
    bool | None,
    Option(
        "--header/--no-header", help="Whether the first row is names.", rich_help_panel=_READING
    ),
]
Rejects = Annotated[Path | None, Option(help="Write rejected rows here.", rich_help_panel=_READING)]
DryRun = Annotated[
    bool,
    Option("--dry-run", help="Show how the files read; store nothing.", rich_help_panel=_READING),
]

Aspect = Annotated[str | None, Option(help="One aspect.")]
Review = Annotated[str | None, Option("--review", metavar="ID", help="One review.")]


def parse_columns(columns: list[str] | None) -> dict[str, str]:
    parsed: dict[str, str] = {}
    for column in columns or ():
        field, equals, name = column.partition("=")
        if not equals:
            raise InputError(f"--column {column}: write FIELD=NAME, such as text=remarks.")
        field = field.strip()
        if parsed.setdefault(field, name) != name:
            raise InputError(
                f"--column gives {field} twice ({parsed[field]!r} and {name!r}). Keep one. For "
                "praise and complaints in two columns, use --column pros=NAME --column cons=NAME."
            )
    return parsed
