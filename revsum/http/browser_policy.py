"""Headers that tell a browser to run, load and share nothing that is not this server's."""

import base64
import hashlib

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from revsum.http.pages.rendering import STYLESHEET

_STYLESHEET_HASH = base64.b64encode(hashlib.sha256(STYLESHEET.encode()).digest()).decode()
_NOTHING_ELSE = (
    "default-src 'none'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
SCRIPTED = f"{_NOTHING_ELSE}; script-src 'self'; style-src 'self'; connect-src 'self'"
"""The policy of the one page that runs scripts: the API's reference."""
_HEADERS = {
    "content-security-policy": f"{_NOTHING_ELSE}; style-src 'sha256-{_STYLESHEET_HASH}'",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    # A review that is taken down must not live on in a cache.
    "cache-control": "no-store",
}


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
