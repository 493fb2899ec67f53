"""Errors as answers: JSON with one `detail` for programs, and a page for people."""

import json
import logging

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from revsum import DatabaseError, NotFoundError
from revsum.http.access import Role
from revsum.http.pages import refusals
from revsum.http.pages.rendering import render
from revsum.http.pages.sign_in import sign_in_form

_FOR_PROGRAMS = ("/v1/", "/metrics", "/healthz", "/openapi.json")
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}
_PROBLEMS_SHOWN = 5

logger = logging.getLogger(__name__)


class Problem(BaseModel):
    detail: str = Field(description="The cause, and the way out.")


def body_too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"The body is over the limit of {limit:,} bytes. Send it in parts.")


def explain(request: Request, error: Exception) -> Response:
    status, detail = _diagnose(request, error)
    if request.scope["path"].startswith(_FOR_PROGRAMS):
        # ASCII, since a detail may quote broken Unicode.
        response = Response(json.dumps({"detail": detail}), status, media_type="application/json")
    elif status == 401:
        response = sign_in_form(request)
    elif status == 303:
        response = Response(status_code=status)
    elif status in (404, 422) and (address := _without_trailing_slash(request)):
        response = RedirectResponse(address)
    else:
        words = {"title": refusals.title(status), "detail": refusals.reworded(error) or detail}
        response = render(request, "problem.html", status, **words)
    response.headers.update(getattr(error, "headers", None) or _HEADERS.get(status, {}))
    return response


def _without_trailing_slash(request: Request) -> str | None:
    """Tried only once the path has failed as it stands, since an id may end in a slash."""
    path, query = request.scope["path"], request.query_params
    if request.method != "GET" or path == "/" or not path.endswith("/"):
        return None
    # With two slashes in front, a browser would read it as another site.
    return f"/{path.strip('/')}{f'?{query}' if query else ''}"


def _diagnose(request: Request, error: Exception) -> tuple[int, str]:
    match error:
        # Starlette's own, for a body that came with no length, does not state the limit.
        case HTTPException(status_code=413, detail="Content Too Large"):
            return 413, body_too_large(request.app.state.settings.max_body_bytes).detail
        case HTTPException(status_code=404):
            return 404, "There is nothing at this address. The API's routes are listed at /docs."
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            causes = [
                f"{'.'.join(map(str, each['loc']))}: {each['msg']}."
                for each in error.errors()[:_PROBLEMS_SHOWN]
            ]
            return 422, " ".join(causes)
        case NotFoundError():
            return 404, str(error)
        case DatabaseError():
            logger.warning("%s", error)
            # The cause names the database's host and user.
            if request.state.role is Role.OPERATOR:
                return 503, str(error)
            return 503, "The database is unavailable. Try again shortly."
        case _:
            return 422, str(error)
