"""What a job would publish, beside what is published."""

from revsum.api.reading import Reading


class Drafts(Reading):
    pass
