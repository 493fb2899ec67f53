"""Headers that tell a browser to run, load and share nothing that is not this server's."""

import base64
import hashlib
from collections.abc import Iterable, Sequence

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from revsum.http.pages.rendering import STYLESHEET


def _style_source(*stylesheets: str) -> str:
    digests = (hashlib.sha256(each.encode()).digest() for each in stylesheets if each)
    return " ".join(("style-src", *(f"'sha256-{base64.b64encode(e).decode()}'" for e in digests)))


_NOTHING_ELSE = (
    "default-src 'none'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
SCRIPTED = f"{_NOTHING_ELSE}; script-src 'self'; style-src 'self'; connect-src 'self'"
"""The policy of the one page that runs scripts: the API's reference."""
_HEADERS = {
    "content-security-policy": f"{_NOTHING_ELSE}; {_style_source(STYLESHEET)}",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    # A review that is taken down must not live on in a cache.
    "cache-control": "no-store",
}


def embeddable(origins: Sequence[str], asker: str | None, styles: Iterable[str]) -> dict[str, str]:
    """The headers that let those origins' pages, and no others, frame an answer or fetch it."""
    headers = {
        "content-security-policy": (
            "default-src 'none'; base-uri 'none'; form-action 'none'; "
            f"{_style_source(*styles)}; frame-ancestors {' '.join(origins)}"
        ),
        "cross-origin-resource-policy": "cross-origin",
        "vary": "Origin",
    }
    if asker and asker in origins:
        headers["access-control-allow-origin"] = asker
    return headers


class BrowserPolicy:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, receive, send_with_policy)
