"""Where wake-ups go."""

import re
from urllib.parse import parse_qs, urlsplit

from pydantic import Field, field_validator

from db.settings import EnvironmentSettings

_SHAPE = (
    "write redis://:PASSWORD@HOST:PORT/NUMBER, and in the password write / as %2F, ? as %3F, "
    "# as %23, ; as %3B, [ as %5B and ] as %5D"
)
_CHECKS = re.compile(r"required|optional|none|CERT_(?:REQUIRED|OPTIONAL|NONE)")


class BrokerSettings(EnvironmentSettings):
    broker_url: str | None = Field(default=None, pattern=r"^rediss?://", repr=False)
    """Redis. With none, workers poll the table."""

    @field_validator("broker_url")
    @classmethod
    def _usable(cls, urls: str | None) -> str | None:
        # Celery takes what follows a semicolon as a broker to fall back on.
        return urls and ";".join(_verifying(_checked(url)) for url in urls.split(";") if url)


def _checked(url: str) -> str:
    """Celery would take part of the password for the port or the host, and print it."""
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        raise ValueError(_SHAPE) from None
    is_cut = "#" in url or ("@" in url and "@" not in parts.netloc)
    if is_cut or parts.scheme not in ("redis", "rediss") or not re.fullmatch(r"/*\d*", parts.path):
        raise ValueError(_SHAPE)
    return url


def _verifying(url: str) -> str:
    """Unless it is told otherwise, Celery accepts any certificate."""
    checks = parse_qs(urlsplit(url).query).get("ssl_cert_reqs", [])
    if not all(map(_CHECKS.fullmatch, checks)):
        raise ValueError("its ssl_cert_reqs must be required, optional or none")
    if checks or not url.startswith("rediss:"):
        return url
    return f"{url}{'&' if '?' in url else '?'}ssl_cert_reqs=required"
