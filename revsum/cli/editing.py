"""The history, pins and left-out sentences. Edits take effect at once, with no worker."""

from typing import Annotated

import typer

import revsum
from revsum.cli import options as flag
from revsum.cli.takedowns import ProductId
from revsum.cli.terminal import counted, say, say_json

Rating = Annotated[int, typer.Option(min=0, max=5, help="One star rating's summary.")]
Sentence = Annotated[
    str, typer.Argument(metavar="SENTENCE", help="Its number, id or words. See: revsum sentences")
]

_KINDS = {None: "", "earlier": ", pinned", "own": ", edited by the shop"}


def history(
    product_id: ProductId,
    aspect: flag.Aspect = None,
    rating: Annotated[int | None, typer.Option(min=0, max=5, help="One star rating.")] = None,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """List a product's earlier texts, newest first."""
    with revsum.Revsum(database_url) as service:
        found = service.history(product_id, aspect=aspect, rating=rating)
    if json:
        say_json(found)
        return
    for each in found:
        when = f"{each.published_at:%Y-%m-%d %H:%M} UTC"
        about = _summary(each.aspect, each.rating)
        say(f"Revision {each.revision}, {about}, {when}{_KINDS[each.pin]}\n  {each.text}\n")
    if not found:
        say(f"{product_id} has no earlier text to show.")


def pin(
    product_id: ProductId,
    aspect: flag.Aspect = None,
    rating: Rating = 0,
    text: Annotated[str | None, typer.Option(help="Your own words.")] = None,
    revision: Annotated[
        int | None, typer.Option(help="The text that it had then. See: revsum history")
    ] = None,
    database_url: flag.DatabaseUrl = None,
) -> None:
    """Hold a summary at your own words or an earlier text. Its counts go on changing."""
    with revsum.Revsum(database_url) as service:
        service.pin(product_id, aspect=aspect, rating=rating, text=text, revision=revision)
        _say_published(service, "Pinned", product_id, aspect, rating)


def unpin(
    product_id: ProductId,
    aspect: flag.Aspect = None,
    rating: Rating = 0,
    database_url: flag.DatabaseUrl = None,
) -> None:
    """Publish the machine's latest text again."""
    with revsum.Revsum(database_url) as service:
        service.unpin(product_id, aspect=aspect, rating=rating)
        _say_published(service, "Unpinned", product_id, aspect, rating)


def pins(
    product_id: Annotated[str | None, typer.Argument(metavar="[PRODUCT]")] = None,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """List the pinned summaries."""
    with revsum.Revsum(database_url) as service:
        found = service.pins(product_id)
    if json:
        say_json(found)
        return
    for each in found:
        what = "own words" if each.kind == "own" else f"revision {each.revision}"
        about = f"{each.product_id}, {_summary(each.aspect, each.rating)}"
        say(f"{about}, {what}, since {each.pinned_at:%Y-%m-%d}: {each.text or '(Hidden.)'}")
    if not found:
        say("Nothing is pinned.")


def sentences(
    product_id: ProductId,
    aspect: flag.Aspect = None,
    rating: Rating = 0,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """List the sentences that were written for a summary, with those that are left out."""
    with revsum.Revsum(database_url) as service:
        found = service.sentences(product_id, aspect=aspect, rating=rating)
    if json:
        say_json(found)
        return
    for each in found:
        say(f"{each.position}  {'(Left out.) ' * each.is_left_out}{each.text}")
    if not found:
        say("That summary has no machine-generated text now.")


def leave_out(
    product_id: ProductId,
    sentence: Sentence,
    aspect: flag.Aspect = None,
    rating: Rating = 0,
    database_url: flag.DatabaseUrl = None,
) -> None:
    """Keep one sentence out of a summary, now and after updates."""
    with revsum.Revsum(database_url) as service:
        service.leave_out(product_id, _named(sentence), aspect=aspect, rating=rating)
        _say_published(service, "Left out", product_id, aspect, rating)


def put_back(
    product_id: ProductId,
    sentence: Sentence,
    aspect: flag.Aspect = None,
    rating: Rating = 0,
    database_url: flag.DatabaseUrl = None,
) -> None:
    """Publish a sentence that was left out."""
    with revsum.Revsum(database_url) as service:
        service.put_back(product_id, _named(sentence), aspect=aspect, rating=rating)
        _say_published(service, "Put back", product_id, aspect, rating)


def _named(sentence: str) -> str | int:
    # An id is longer, and may be all digits.
    return int(sentence) if sentence.isdecimal() and len(sentence) < 5 else sentence


def _summary(aspect: str, rating: int) -> str:
    return f"{aspect} at {counted(rating, 'star')}" if rating else aspect


def _say_published(
    service: "revsum.Revsum", done: str, product_id: str, aspect: str | None, rating: int
) -> None:
    found = service.show(product_id, aspect=aspect or "overall", rating=rating).summaries
    if found and found[0].text:
        say(f"{done}. It now reads: {found[0].text}")
    elif found and found[0].no_text_reason == "hidden":
        say(f"{done}. It is hidden, and shows nothing until: revsum unhide")
    else:
        say(f"{done}. It has no text now.")
