"""Ids in URL paths. A slash in one may be raw, and as %2F it never counts as part of a route."""

from urllib.parse import quote, unquote

from starlette.convertors import Convertor, register_url_convertor
from starlette.types import ASGIApp, Receive, Scope, Send


class RouteUndecoded:
    """Servers decode a path before it is routed, which would make `a%2Freviews%2Fb` a review."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope["path"] = scope["raw_path"].decode("latin-1")
        await self._app(scope, receive, send)


class _IdConvertor(Convertor[str]):
    regex = ".+"

    def convert(self, value: str) -> str:
        # Bytes that are not UTF-8 are kept so as to be refused. Ingest strips ids too.
        return unquote(value, errors="surrogateescape").strip()

    def to_string(self, value: str) -> str:
        return in_path(value)


def in_path(value: str) -> str:
    # Clients resolve these two as folders, however they are encoded.
    return quote(f"{value} " if value in (".", "..") else value, safe="")


register_url_convertor("id", _IdConvertor())
PRODUCT = "/products/{product_id:id}"
