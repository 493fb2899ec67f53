"""The shop's own edits to what is published, and its history."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from db.editing import history, leaving_out, pinning, renaming
from db.editing.refusals import EditError, NothingToEditError
from db.editing.texts import Group
from revsum.api.checks import checked_aspect, checked_id, is_text
from revsum.api.reading import Reading
from revsum.errors import InputError, NotFoundError, public_errors
from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.values import OVERALL

MAX_PINNED_LENGTH = 2000
"""In characters."""

_CONTROLS = frozenset(map(chr, (*range(0x20), *range(0x7F, 0xA0))))


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        with public_errors():
            yield
    except NothingToEditError as error:
        raise NotFoundError(str(error)) from error
    except EditError as error:
        raise InputError(str(error)) from error


class Editing(Reading):
    """Where a method takes an aspect and a rating, they name one summary: by default the main."""

    @public_errors()
    def history(
        self, product_id: str, *, aspect: str | None = None, rating: int | None = None
    ) -> list[history.EarlierText]:
        """The texts that were published before, newest first: all, or an aspect's or a rating's."""
        name, _ = self._group(product_id, aspect, rating)
        return history.read_history(self._database, product_id, aspect and name, rating)

    @_refusals()
    def pin(
        self,
        product_id: str,
        *,
        aspect: str | None = None,
        rating: int = 0,
        text: str | None = None,
        revision: int | None = None,
    ) -> None:
        """Hold a summary at your own `text`, or at the one that it had at a `revision`."""
        group = self._group(product_id, aspect, rating)
        if text is not None and revision is None:
            pinning.pin_words(self._database, product_id, group, _checked_text(text))
        elif text is None and revision is not None:
            if not 0 < revision < 2**63:
                raise InputError("That is not a revision. List them with: revsum history")
            pinning.pin_revision(self._database, product_id, group, revision)
        else:
            raise InputError("Give either a text or a revision to pin.")

    @_refusals()
    def unpin(self, product_id: str, *, aspect: str | None = None, rating: int = 0) -> None:
        """Publish the machine's latest text again, at once."""
        pinning.unpin(self._database, product_id, self._group(product_id, aspect, rating))

    @public_errors()
    def pins(self, product_id: str | None = None) -> list[pinning.Pin]:
        """Every pin, or one product's, in order of product, aspect and rating."""
        return pinning.read_pins(self._database, product_id and checked_id(product_id))

    @_refusals()
    def sentences(
        self, product_id: str, *, aspect: str | None = None, rating: int = 0
    ) -> list[leaving_out.Sentence]:
        """The sentences that the machine wrote for a summary, with those that are left out."""
        group = self._group(product_id, aspect, rating)
        return leaving_out.read_sentences(self._database, product_id, group)

    @_refusals()
    def leave_out(
        self, product_id: str, sentence: str | int, *, aspect: str | None = None, rating: int = 0
    ) -> None:
        """Keep a sentence out of a summary, now and after updates.

        Give its words, its id or its position.
        """
        group = self._group(product_id, aspect, rating)
        leaving_out.leave_out(self._database, product_id, group, _named(sentence))

    @_refusals()
    def put_back(
        self, product_id: str, sentence: str | int, *, aspect: str | None = None, rating: int = 0
    ) -> None:
        group = self._group(product_id, aspect, rating)
        leaving_out.put_back(self._database, product_id, group, _named(sentence))

    @public_errors()
    def aspect_edits(self, product_id: str) -> list[renaming.AspectEdit]:
        """The product's aspects that are renamed, merged or dropped."""
        self._group(product_id)
        return renaming.read_aspect_edits(self._database, product_id)

    def rename_aspect(self, product_id: str, aspect: str, name: str) -> None:
        """Publish an aspect under another name, from the next job on. Another's merges the two."""
        self._rename(product_id, aspect, _checked_name(name))

    def drop_aspect(self, product_id: str, aspect: str) -> None:
        """Stop publishing an aspect, from the next job on. The main text may still speak of it."""
        self._rename(product_id, aspect, None)

    @_refusals()
    def restore_aspect(self, product_id: str, aspect: str) -> None:
        """Undo a rename, a merge or a drop. Given the new name, undo all that led to it."""
        found = [each.name for each in self._unedited_aspects(product_id)]
        renaming.restore(self._database, product_id, _checked_name(aspect), found)
        self._wake(1)

    @_refusals()
    def _rename(self, product_id: str, aspect: str, name: str | None) -> None:
        found = [each.name for each in self._unedited_aspects(product_id)]
        renaming.rename(self._database, product_id, _checked_name(aspect), name, found)
        self._wake(1)

    def _group(self, product_id: str, aspect: str | None = None, rating: int | None = 0) -> Group:
        if rating not in (None, *range(6)):
            raise InputError("A rating is 1 to 5 stars, or 0 for all ratings together.")
        self.show(product_id, aspect=OVERALL, rating=0)
        return OVERALL if aspect is None else checked_aspect(aspect), rating or 0


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if not (is_text(line) and _CONTROLS.isdisjoint(line)):
        raise InputError("The text has control characters, or is not valid Unicode. Remove them.")
    return line


def _named(sentence: str | int) -> str | int:
    return sentence if isinstance(sentence, int) else _one_line(sentence)


def _checked_text(text: str) -> str:
    line = _one_line(text)
    if len(line) > MAX_PINNED_LENGTH:
        raise InputError(
            f"The text has {len(line):,} characters, and the limit is {MAX_PINNED_LENGTH:,}."
        )
    if not any(map(str.isalnum, line)):
        raise InputError("The text has no words. To publish nothing, hide the summary.")
    return line


def _checked_name(name: str) -> str:
    try:
        checked = Aspect(name=name).name
    except ValidationError:
        raise InputError(
            f"{name[:70]!r} cannot name an aspect. Give a word or phrase of up to 60 characters."
        ) from None
    if checked == OVERALL:
        raise InputError(f"The name {OVERALL!r} is reserved for all aspects together.")
    return checked
