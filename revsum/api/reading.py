"""Read what is published."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pydantic_core import to_json

from db import feed, reading
from db.editing import renaming
from db.plain_product import read_plain_product
from db.results import Product
from revsum.api.checks import checked_aspect, checked_id, no_product
from revsum.api.connected import Connected
from revsum.errors import public_errors
from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.recipe import Recipe


class Reading(Connected):
    @public_errors()
    def show(
        self, product_id: str, *, aspect: str | None = None, rating: int | None = None
    ) -> Product:
        """A product's summaries, with their key points and citations.

        With an aspect or a rating, only the summaries that have it.
        """
        aspect = None if aspect is None else checked_aspect(aspect)
        product = reading.read_product(self._database, checked_id(product_id), aspect, rating)
        if product is None:
            raise no_product(product_id)
        return product

    @public_errors()
    def show_json(
        self, product_id: str, *, aspect: str | None = None, rating: int | None = None
    ) -> bytes:
        """What `show` gives, as the HTTP API sends it. It is quicker than `show`."""
        aspect = None if aspect is None else checked_aspect(aspect)
        product = read_plain_product(self._database, checked_id(product_id), aspect, rating)
        if product is None:
            raise no_product(product_id)
        return to_json(product)

    @public_errors()
    def aspects(self, product_id: str) -> tuple[Aspect, ...]:
        """The product's aspects, chosen or discovered so far, after the shop's edits to them."""
        found = self._unedited_aspects(product_id)
        edits = renaming.read_aspect_edits(self._database, product_id)
        becomes = {edit.aspect: edit.becomes for edit in edits}
        parts = defaultdict(list)
        for aspect in found:
            parts[becomes.get(aspect.name, aspect.name)].append(aspect)
        return tuple(_as_one(name, its) for name, its in parts.items() if name)

    def export(self) -> Iterator[Product]:
        """Every product, in order of id."""
        with public_errors():
            for product_id in reading.product_ids(self._database):
                if product := reading.read_product(self._database, product_id):
                    yield product

    @public_errors()
    def changes(self, after: int = 0, *, limit: int = 1000) -> list[feed.Change]:
        """The change feed. Pass the last cursor that you have handled."""
        return feed.changes_after(self._database, after, limit)

    def _unedited_aspects(self, product_id: str) -> tuple[Aspect, ...]:
        category = self.show(product_id, aspect="overall", rating=0).category
        recipe = Recipe.from_stored(reading.recipe_of(self._database, product_id))
        if (chosen := recipe.fixed_aspects(category)) is not None:
            return chosen
        discovered = reading.discovered_of(self._database, product_id) or {"aspects": ()}
        return tuple(map(Aspect.model_validate, discovered["aspects"]))


def _as_one(name: str, parts: Sequence[Aspect]) -> Aspect:
    """The parts' own names become terms."""
    former = [each.name for each in parts if each.name != name]
    return Aspect(
        name=name,
        terms=tuple(dict.fromkeys([*former, *(term for each in parts for term in each.terms)])),
        cues=tuple(dict.fromkeys(cue for each in parts for cue in each.cues)),
        ignore=tuple(dict.fromkeys(phrase for each in parts for phrase in each.ignore)),
    )
