"""The block for a shop's page."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from db import excerpts, reading
from revsum.api.checks import checked_id, no_product
from revsum.api.reading import Reading
from revsum.block.values import Block, BlockStyle
from revsum.errors import NotFoundError, public_errors

if TYPE_CHECKING:
    from revsum.block.files import BlockExport


class Embedding(Reading):
    @public_errors()
    def block(self, product_id: str) -> Block:
        """What shoppers may see of a product: its summary, and its aspects with a few quotes."""
        from revsum.block.choosing import MOST_QUOTE_CHARS, choose_block

        material = excerpts.read_material(self._database, checked_id(product_id), MOST_QUOTE_CHARS)
        if material is None:
            raise no_product(product_id)
        return choose_block(product_id, material)

    def block_html(self, product_id: str, *, style: BlockStyle | None = None) -> str:
        """The block as a fragment of HTML with its own styles. With no text, it shows nothing."""
        from revsum.block.markup import fragment

        return fragment(self.block(product_id), style or BlockStyle())

    @public_errors()
    def export_blocks(
        self, folder: str | os.PathLike[str], *product_ids: str, style: BlockStyle | None = None
    ) -> "BlockExport":
        """Write a file for each product, or for all, and remove those of deleted products.

        A named product that is not stored raises NotFoundError, after the rest is done.
        """
        from revsum.block.files import write_folder

        named, missing = list(map(checked_id, product_ids)), []

        def fragments() -> Iterator[tuple[str, str | None]]:
            for product_id in named or reading.product_ids(self._database):
                try:
                    yield product_id, self.block_html(product_id, style=style)
                except NotFoundError:
                    missing.append(product_id)
                    yield product_id, None

        report = write_folder(Path(folder), fragments(), is_everything=not named)
        if named and missing:
            raise no_product(missing[0])
        return report
