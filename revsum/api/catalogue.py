"""The catalogue: its products, ranked or side by side."""

from db import listing
from revsum.api.checks import checked_id, is_text
from revsum.api.reading import Reading
from revsum.errors import InputError, public_errors


class Catalogue(Reading):
    @public_errors()
    def products(
        self, search: str = "", *, state: str | None = None, after: str = "", limit: int = 100
    ) -> list[listing.ProductOverview]:
        """Products whose id, name or category holds `search`, in order of id, from `after` on."""
        if not is_text(search):
            raise InputError("The search holds a character that no id, name or category can have.")
        after = after and checked_id(after)
        return listing.list_products(self._database, search.strip(), state, after, limit)
