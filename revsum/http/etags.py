"""Answers that are sent only to a client that does not hold them already."""

import hashlib
from collections.abc import Mapping

from starlette.requests import Request
from starlette.responses import Response


def tagged(request: Request, body: bytes, headers: Mapping[str, str], media_type: str) -> Response:
    tag = f'"{hashlib.sha256(body).hexdigest()[:32]}"'
    headers = {**headers, "ETag": tag}
    held = ",".join(request.headers.getlist("if-none-match")).split(",")
    if {tag, "*"} & {each.strip().removeprefix("W/") for each in held}:
        return Response(status_code=304, headers=headers)
    return Response(body, headers=headers, media_type=media_type)
