"""`ask` and `reviews`."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Literal

import typer

import revsum
from revsum.cli import options as flag
from revsum.cli.terminal import console, counted, plain, say, say_json

_Product = Annotated[str, typer.Argument(metavar="PRODUCT")]
_DAY = ["%Y-%m-%d"]


def ask(
    product_id: _Product,
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="In English, in quotes.")],
    limit: Annotated[int, typer.Option(help="The most answers to give, up to 20.")] = 5,
    device: flag.Device = None,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """Answer a question about a product in its reviewers' words, or say that nobody does."""
    from revsum.cli.progress_bars import shown_progress

    with (
        shown_progress() as progress,
        revsum.Revsum(database_url, device=device, progress=progress) as service,
    ):
        report = service.ask(product_id, question, limit=limit)
    if json:
        say_json(report)
    else:
        for answer in report.answers:
            _print(answer.text, _marked(answer))
            _print_source(answer)
    searched = f"Searched {counted(report.review_count, 'review')}."
    searched = f"{searched} {_hidden(report.hidden_count)}".strip()
    if report.answers:
        say(searched, stderr=True)
    else:
        say(f"No review seems to answer that. {searched}", stderr=json)
        say("To look for words instead: revsum reviews PRODUCT --search WORDS", stderr=True)


def reviews(
    product_id: _Product,
    search: Annotated[str, typer.Option(help='Words or "phrases" that must all be there.')] = "",
    rating: Annotated[int | None, typer.Option(min=0, max=5, help="One star rating.")] = None,
    since: Annotated[
        datetime | None, typer.Option(formats=_DAY, metavar="DAY", help="The first, as 2024-03-01.")
    ] = None,
    until: Annotated[
        datetime | None, typer.Option(formats=_DAY, metavar="DAY", help="The last. Days are UTC.")
    ] = None,
    version: Annotated[str | None, typer.Option(help="One version of the product.")] = None,
    review_id: flag.Review = None,
    sort: Annotated[
        Literal["newest", "oldest", "highest", "lowest"], typer.Option(help="By date or stars.")
    ] = "newest",
    offset: Annotated[int, typer.Option(help="The reviews to skip.")] = 0,
    limit: Annotated[int, typer.Option(min=1, help="The most reviews to give.")] = 20,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """List a product's reviews, by star, date and search."""
    with revsum.Revsum(database_url) as service:
        found = service.reviews(
            product_id,
            search,
            rating=rating,
            since=since.date() if since else None,
            until=until.date() if until else None,
            version=version,
            review_id=review_id,
            sort=sort,
            offset=offset,
            limit=limit,
        )
    if json:
        say_json(found)
        return
    for review in found.reviews:
        _print(review.title, [(0, len(review.title))])
        _print(review.text, [(each.start_char, each.end_char) for each in review.matches])
        _print_source(review)
    last, everything = offset + len(found.reviews), counted(found.review_count, "review")
    is_narrowed = found.total < found.review_count
    listed = f"{found.total:,} that fit, among {everything}" if is_narrowed else everything
    if found.reviews:
        notes = [f"{offset + 1:,} to {last:,} of {listed}."]
    elif found.total:
        notes = [f"The list ends after {listed}."]
    else:
        notes = [f"Nothing fits, among {everything}." if is_narrowed else "No reviews to show."]
    notes.append(_hidden(found.hidden_count))
    if (since or until) and found.undated_count:
        notes.append(f"Dates leave out {counted(found.undated_count, 'undated review')}.")
    if last < found.total:
        notes.append(f"For more: --offset {last}")
    say(" ".join(filter(None, notes)), stderr=True)


def _marked(answer: revsum.Answer) -> list[tuple[int, int]]:
    if answer.marked_start_char is None or answer.marked_end_char is None:
        return []
    return [
        (answer.marked_start_char - answer.start_char, answer.marked_end_char - answer.start_char)
    ]


def _print(text: str, bold: Iterable[tuple[int, int]]) -> None:
    from rich.text import Span, Text

    if text:
        console().print(Text(plain(text), spans=[Span(*each, "bold") for each in bold]))


def _print_source(review: revsum.Answer | revsum.StoredReview) -> None:
    facts = (
        "unrated" if review.rating is None else f"{review.rating:g} out of 5",
        review.created_at.date().isoformat() if review.created_at else None,
        f"review {review.review_id}",
    )
    console().print(plain(f"  {' · '.join(filter(None, facts))}\n"), style="dim", soft_wrap=True)


def _hidden(count: int) -> str:
    return f"{count:,} more {'is' if count == 1 else 'are'} hidden." if count else ""
