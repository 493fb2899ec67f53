"""The pages' addresses. What is empty or the default is left out.

Links to a product's pages carry the catalogue's query as `from`, for the breadcrumb to lead back.
"""

from contextvars import ContextVar
from urllib.parse import parse_qs, parse_qsl, urlencode

from starlette.requests import Request

from revsum.http.ids import in_path

_CATALOGUE = ("/", "/products")
_BELOW_CATALOGUE = ("/products/", "/compare")

_catalogue_query: ContextVar[str] = ContextVar("catalogue_query", default="")


async def note_catalogue_query(request: Request) -> None:
    """Runs before every page. Async, since what a thread sets is lost with it."""
    query = str(request.query_params)
    if request.scope["path"] not in _CATALOGUE:
        query = request.query_params.get("from", "")
    _catalogue_query.set(urlencode(parse_qsl(query)))


def catalogue_query() -> str:
    return _catalogue_query.get()


def catalogue(**changes: object) -> str:
    """The catalogue as the visitor left it: its search, filters, order and page."""
    return to("/", **{**parse_qs(catalogue_query()), **changes})


def to(path: str, /, **query: object) -> str:
    if path.startswith(_BELOW_CATALOGUE):
        query.setdefault("from", catalogue_query())
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def changed(request: Request, /, **changes: object) -> str:
    """This page again, with some of its query replaced."""
    return to(request.scope["path"], **{**parse_qs(str(request.query_params)), **changes})


def product(product_id: str, aspect: str = "overall", rating: int = 0, **query: object) -> str:
    return to(f"/products/{in_path(product_id)}", **_summary(aspect, rating), **query)


def reviews(product_id: str, aspect: str, rating: int, **query: object) -> str:
    return to(f"/products/{in_path(product_id)}/reviews", **_summary(aspect, rating), **query)


def trends(product_id: str, aspect: str, by: str | None = None) -> str:
    return to(f"/products/{in_path(product_id)}/trends", **_summary(aspect, 0), by=by)


def _summary(aspect: str, rating: int) -> dict[str, object]:
    return {"aspect": None if aspect == "overall" else aspect, "rating": rating or None}
