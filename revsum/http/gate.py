"""Decide whether a request may go on, from its headers and before its body is read."""

from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from revsum.http.access import Access, Role
from revsum.http.problems import body_too_large, explain
from revsum.http.settings import HttpSettings, is_loopback

_READS = ("GET", "HEAD")
_NEED_NO_TOKEN = ("/healthz", "/sign-in", "/sign-out")
_FOR_SHOPPERS = "/embed/"


class Gate:
    """Stands before every route, so that a new one cannot forget it."""

    def __init__(self, app: ASGIApp, access: Access, settings: HttpSettings) -> None:
        self._app = app
        self._access = access
        self._max_body_bytes = settings.max_body_bytes
        self._has_shoppers = bool(settings.origins)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] == "http":
            request = Request(scope)
            try:
                if _asks_for_a_block(request):
                    self._admit_shopper(request)
                else:
                    if self._access.is_open:
                        _check_host(request)
                    _check_site(request)
                    self._check_role(request)
                self._check_body(request)
            except HTTPException as refusal:
                answer = explain(request, refusal)
        await answer(scope, receive, send)

    def _admit_shopper(self, request: Request) -> None:
        """A block is public, and the same for all. Browsers keep it to the listed origins."""
        request.state.role = None
        if not self._has_shoppers:
            raise HTTPException(404)

    def _check_role(self, request: Request) -> None:
        request.state.role = role = self._access.role_of(request)
        if request.scope["path"] in _NEED_NO_TOKEN:
            return
        if role is None:
            raise HTTPException(
                401, "The token is missing or wrong. Send the header: Authorization: Bearer TOKEN"
            )
        if role is Role.READER and request.method not in _READS:
            raise HTTPException(403, "This token only reads. Changes need REVSUM_API_TOKEN.")

    def _check_body(self, request: Request) -> None:
        if int(request.headers.get("content-length", 0)) > self._max_body_bytes:
            raise body_too_large(self._max_body_bytes)
        if request.method == "POST" and request.scope["path"].startswith("/v1/"):
            # No browser lets another site send this type without asking first.
            kind = request.headers.get("content-type", "").partition(";")[0]
            if kind.strip().lower() != "application/json":
                raise HTTPException(415, "Send JSON, with Content-Type: application/json")


def _asks_for_a_block(request: Request) -> bool:
    """The router sees this same path, neither decoded nor resolved, and it has no other match."""
    path: str = request.scope["path"]
    return request.method in _READS and path.startswith(_FOR_SHOPPERS) and path != _FOR_SHOPPERS


def _check_host(request: Request) -> None:
    """Another site can point its own name at 127.0.0.1, and then counts as this origin."""
    try:
        name = urlsplit(f"//{request.headers.get('host', 'localhost')}").hostname
    except ValueError:
        name = None
    if not (name and is_loopback(name)):
        raise HTTPException(
            403,
            "With no token, revsum answers only to localhost and loopback addresses. "
            "To use another name, set REVSUM_API_TOKEN.",
        )


def _check_site(request: Request) -> None:
    """Another site may link to a page, and do nothing else. Programs send neither header."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        is_link = request.method in _READS and headers.get("sec-fetch-dest") == "document"
        allowed = is_link or site in ("same-origin", "none")
    elif origin := headers.get("origin"):
        allowed = origin.partition("://")[2].lower() == headers.get("host", "").lower()
    else:
        allowed = True
    if not allowed:
        raise HTTPException(
            403, "Another site's pages may not use revsum. Call it from that site's server."
        )
