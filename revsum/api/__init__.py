"""The Python API. Each command of the command line is one method of `Revsum`."""

from revsum.api.alerts import Alerts
from revsum.api.catalogue import Catalogue
from revsum.api.drafts import Drafts
from revsum.api.editing import Editing
from revsum.api.embedding import Embedding
from revsum.api.loading import Loading
from revsum.api.operating import Operating
from revsum.api.reviews import Reviews
from revsum.api.takedowns import Takedowns


class Revsum(Alerts, Catalogue, Drafts, Editing, Embedding, Loading, Operating, Reviews, Takedowns):
    """One database, with models that load at the first `run` that needs them.

    Arguments that are left out come from `REVSUM_*` variables or `.env`.
    """
