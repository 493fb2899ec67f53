"""The block for a shop's page."""

from revsum.api.reading import Reading


class Embedding(Reading):
    pass
