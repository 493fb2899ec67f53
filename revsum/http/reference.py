"""The API's reference at /docs: Swagger UI, from this server's own files."""

from functools import cache
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

from revsum.http.browser_policy import SCRIPTED
from revsum.http.pages.rendering import render

_FIRST_SECTIONS = ("Summaries", "Catalogue", "Reviews")
_ABOUT_EXAMPLES = (
    "\n\nThe examples are for the demo's products: `revsum run examples/made-up-reviews.csv`. "
    "“Try it out” makes real changes."
)


def add_to(app: FastAPI, *, needs_token: bool) -> None:
    files = StaticFiles(packages=[("revsum.http", "static"), ("fastapi_offline", "static")])
    app.mount("/static", files)
    app.add_api_route("/docs", _page, include_in_schema=False)
    generate = app.openapi
    app.openapi = cache(lambda: _completed(generate(), needs_token))  # type: ignore[method-assign]


def _completed(document: dict[str, Any], needs_token: bool) -> dict[str, Any]:
    document["info"]["description"] += _ABOUT_EXAMPLES
    document["tags"] = [{"name": name} for name in _FIRST_SECTIONS]
    if needs_token:
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
    for operation in (each for methods in document["paths"].values() for each in methods.values()):
        for parameter in operation.get("parameters", ()):
            # Swagger UI fills a field in from the parameter's example, and not from its schema's.
            if (examples := parameter["schema"].get("examples")) and "examples" not in parameter:
                parameter["example"] = examples[0]
    return document


def _page(request: Request) -> Response:
    response = render(request, "reference.html")
    response.headers["Content-Security-Policy"] = SCRIPTED
    return response
