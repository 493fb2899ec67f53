"""`delete`, `hide`, `unhide` and `hidden`. They take effect at once, with no worker."""

from typing import Annotated

import typer

import revsum
from revsum.cli import options as flag
from revsum.cli.terminal import counted, say, say_json
from revsum.errors import NotFoundError

ProductId = Annotated[str, typer.Argument(metavar="PRODUCT")]


def delete(
    product_id: ProductId,
    review_ids: Annotated[list[str] | None, typer.Argument(metavar="[REVIEW_ID]...")] = None,
    erase: Annotated[bool, typer.Option("--erase", help="No ingest brings them back.")] = False,
    database_url: flag.DatabaseUrl = None,
    broker_url: flag.BrokerUrl = None,
    json: flag.Json = False,
) -> None:
    """Remove reviews, or a whole product, and their words from every table."""
    with revsum.Revsum(database_url, broker_url=broker_url) as service:
        deleted = service.delete(product_id, *review_ids or (), erase=erase)
    missing = sorted(set(review_ids or ()) - set(deleted))
    if json:
        say_json({"deleted": deleted, "not_found": missing})
    else:
        say(f"Deleted {counted(len(deleted), 'review')} of {product_id}.")
    if missing and erase:
        say(f"Not stored, and now kept out: {', '.join(missing)}", stderr=True)
    elif missing:
        raise NotFoundError(f"{product_id!r} has no review {', '.join(missing)}. Check the ids.")
    elif not deleted:
        raise NotFoundError(f"There is no product {product_id!r}. Ids are case-sensitive.")


def hide(
    product_id: ProductId,
    reason: Annotated[str, typer.Option(help="Stored with the hide.")],
    aspect: flag.Aspect = None,
    review_id: flag.Review = None,
    database_url: flag.DatabaseUrl = None,
    broker_url: flag.BrokerUrl = None,
) -> None:
    """Withhold a product's or an aspect's text, or stop a review being quoted. Counts stay."""
    with revsum.Revsum(database_url, broker_url=broker_url) as service:
        service.hide(product_id, reason=reason, aspect=aspect, review_id=review_id)
    say(f"Hidden: {_scope(product_id, aspect, review_id)}.")


def unhide(
    product_id: ProductId,
    aspect: flag.Aspect = None,
    review_id: flag.Review = None,
    database_url: flag.DatabaseUrl = None,
    broker_url: flag.BrokerUrl = None,
) -> None:
    """Lift a hide."""
    with revsum.Revsum(database_url, broker_url=broker_url) as service:
        service.unhide(product_id, aspect=aspect, review_id=review_id)
    say(f"No longer hidden: {_scope(product_id, aspect, review_id)}. The next job restores it.")


def hidden(database_url: flag.DatabaseUrl = None, json: flag.Json = False) -> None:
    """List the hides, with their reasons."""
    with revsum.Revsum(database_url) as service:
        hides = service.hidden()
    if json:
        say_json(hides)
        return
    for each in hides:
        scope = _scope(each.product_id, each.aspect, each.review_id)
        say(f"{scope}, since {each.hidden_at:%Y-%m-%d}: {each.reason}")
    if not hides:
        say("Nothing is hidden.")


def _scope(product_id: str, aspect: str | None, review_id: str | None) -> str:
    if review_id:
        return f"review {review_id} of {product_id}"
    return f"the {aspect} text of {product_id}" if aspect else f"all text of {product_id}"
