"""Tokens, and the cookie that stands for one after signing in."""

import hashlib
import hmac
from enum import StrEnum

from itsdangerous import BadSignature, TimestampSigner
from starlette.requests import Request

from revsum.http.settings import HttpSettings

COOKIE = "revsum_session"
SESSION_SECONDS = 12 * 3600


class Role(StrEnum):
    OPERATOR = "operator"
    READER = "reader"


class Access:
    """Keeps no state: every process takes the same cookies, and a new token voids the old's."""

    def __init__(self, settings: HttpSettings) -> None:
        given = {Role.OPERATOR: settings.api_token, Role.READER: settings.api_read_token}
        self._tokens = {role: token for role, token in given.items() if token}
        self.is_open = not self._tokens

    def role_of(self, request: Request) -> Role | None:
        if self.is_open:
            return Role.OPERATOR
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self.role_of_token(token)
        cookie = request.cookies.get(COOKIE, "")
        return next((role for role in self._tokens if self._is_signed(cookie, role)), None)

    def role_of_token(self, offered: str) -> Role | None:
        digest = _digest(offered.strip())
        # Digests are all of one length, so the time taken tells nothing of a token's either.
        roles = [
            role
            for role, token in self._tokens.items()
            if hmac.compare_digest(digest, _digest(token))
        ]
        return roles[0] if roles else None

    def cookie_for(self, role: Role) -> str:
        return self._signer(role).sign(role.value).decode()

    def _is_signed(self, cookie: str, role: Role) -> bool:
        try:
            return self._signer(role).unsign(cookie, SESSION_SECONDS).decode() == role
        except BadSignature:
            return False

    def _signer(self, role: Role) -> TimestampSigner:
        return TimestampSigner(self._tokens[role], salt=COOKIE, digest_method=hashlib.sha256)


def is_from_browser(request: Request) -> bool:
    """Over plain HTTP to another host, a browser sends no `Sec-Fetch-Site`, but is signed in."""
    return "sec-fetch-site" in request.headers or COOKIE in request.cookies


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="surrogatepass")).digest()
