"""The pages' addresses. What is empty or the default is left out."""

from urllib.parse import urlencode

from revsum.http.ids import in_path


def to(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


def product(product_id: str, aspect: str = "overall", rating: int = 0) -> str:
    return to(f"/products/{in_path(product_id)}", **_summary(aspect, rating))


def reviews(product_id: str, aspect: str, rating: int, **query: object) -> str:
    return to(f"/products/{in_path(product_id)}/reviews", **_summary(aspect, rating), **query)


def _summary(aspect: str, rating: int) -> dict[str, object]:
    return {"aspect": None if aspect == "overall" else aspect, "rating": rating or None}
