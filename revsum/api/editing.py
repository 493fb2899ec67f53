"""The shop's own edits to what is published, and its history."""

from revsum.api.reading import Reading


class Editing(Reading):
    pass
