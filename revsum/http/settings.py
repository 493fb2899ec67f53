"""Where the server listens, who may use it, and how much it takes."""

import re
from functools import cached_property
from ipaddress import ip_address

from pydantic import Field

from db.settings import EnvironmentSettings
from revsum.errors import InputError

# What a client can put after "Bearer ".
_TOKEN = r"^[!-~]+$"
# What both a security policy and an Origin header can hold.
_ORIGIN = re.compile(r"(https?)://([a-z0-9-]+(?:\.[a-z0-9-]+)*)(?::([0-9]{1,5}))?/?")
_USUAL_PORTS = {"http": 80, "https": 443}


class HttpSettings(EnvironmentSettings):
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    api_token: str | None = Field(default=None, pattern=_TOKEN, repr=False)
    api_read_token: str | None = Field(default=None, pattern=_TOKEN, repr=False)
    max_body_bytes: int = Field(default=10_000_000, ge=1000)
    max_batch_reviews: int = Field(default=10_000, ge=1)
    client_timeout_seconds: float = Field(default=10, gt=0)
    max_connections: int = Field(default=800, ge=1)
    """For each process. The default leaves room within the usual limit of 1,024 open files."""
    embed_origins: str = ""
    """The sites that may show the block, with commas or spaces between. With none, it is off."""

    @cached_property
    def origins(self) -> tuple[str, ...]:
        """`embed_origins` as browsers write them."""
        return tuple(dict.fromkeys(map(_origin, self.embed_origins.replace(",", " ").split())))

    def check(self) -> None:
        """Refuse settings that would let in more than they seem to."""
        _ = self.origins
        if self.api_read_token and self.api_token in (None, self.api_read_token):
            raise InputError(
                "REVSUM_API_READ_TOKEN is a second token. It needs REVSUM_API_TOKEN to be set too, "
                "to a different value."
            )
        if not (self.api_token or is_loopback(self.host)):
            raise InputError(
                f"Listening on {self.host!r} with no token would let anyone on the network read "
                "and delete reviews. Set REVSUM_API_TOKEN, say to the output of: "
                "openssl rand -hex 24"
            )


def _origin(written: str) -> str:
    match = _ORIGIN.fullmatch(written.lower())
    if not match or not 0 < (port := int(match[3] or _USUAL_PORTS[match[1]])) < 2**16:
        raise InputError(
            f"REVSUM_EMBED_ORIGINS: {written[:80]!r} is not an origin. Write each site as "
            "https://shop.example or http://localhost:3000, in ASCII, with no path and no *."
        )
    return f"{match[1]}://{match[2]}" + ("" if port == _USUAL_PORTS[match[1]] else f":{port}")


def is_loopback(host: str) -> bool:
    """Judged without DNS, whose answers another site controls for its own name."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
