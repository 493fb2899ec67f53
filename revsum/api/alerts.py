"""What is dangerous, and what has got worse."""

from revsum.api.reading import Reading


class Alerts(Reading):
    pass
