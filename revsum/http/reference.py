"""The API's reference at /docs: Swagger UI, from this server's own files."""

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

from revsum.http.browser_policy import SCRIPTED
from revsum.http.pages.rendering import render


def add_to(app: FastAPI, *, needs_token: bool) -> None:
    """Call this once every route is there."""
    files = StaticFiles(packages=[("revsum.http", "static"), ("fastapi_offline", "static")])
    app.mount("/static", files)
    app.add_api_route("/docs", _page, include_in_schema=False)
    if needs_token:
        schema = app.openapi()
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"token": []}]


def _page(request: Request) -> Response:
    response = render(request, "reference.html")
    response.headers["Content-Security-Policy"] = SCRIPTED
    return response
