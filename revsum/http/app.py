"""Put the routes behind the gate."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect

from revsum import DatabaseError, Revsum, RevsumError
from revsum.http import embed, monitoring, reference, routes
from revsum.http.access import Access
from revsum.http.browser_policy import BrowserPolicy
from revsum.http.gate import Gate
from revsum.http.ids import RouteUndecoded
from revsum.http.pages import links
from revsum.http.problems import Problem, explain
from revsum.http.settings import HttpSettings

_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "Refused. `detail` names the cause."},
    503: {"model": Problem, "description": "The database is unavailable. Try again."},
}

logger = logging.getLogger(__name__)


def create_app() -> FastAPI:
    """Settings come from the environment, since each of the server's processes calls this."""
    settings = HttpSettings()
    settings.check()
    access = Access(settings)
    app = FastAPI(
        title="revsum",
        version=version("revsum"),
        summary="Summaries of product reviews, with the evidence for each sentence.",
        description=(
            f"A body may have {settings.max_body_bytes:,} bytes and "
            f"{settings.max_batch_reviews:,} reviews. All text comes from reviewers: escape it."
        ),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        lifespan=_lifespan,
        middleware=[
            Middleware(BrowserPolicy),
            Middleware(RouteUndecoded),
            Middleware(Gate, access, settings),
            Middleware(RequestBodyLimitMiddleware, settings.max_body_bytes),
        ],
    )
    app.state.settings, app.state.access, app.state.service = settings, access, Revsum()
    for kind in (RevsumError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, explain)
    app.add_exception_handler(ClientDisconnect, lambda *_: Response(status_code=400))

    for router in routes.API:
        app.include_router(router, prefix="/v1", responses=_PROBLEMS)
    for router in (monitoring.router, embed.router):
        app.include_router(router, responses=_PROBLEMS)
    for router in routes.PAGES:
        app.include_router(
            router, include_in_schema=False, dependencies=[Depends(links.note_catalogue_query)]
        )
    reference.add_to(app, needs_token=not access.is_open)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with app.state.service as service:
        try:
            service.ping()
        except DatabaseError as error:
            logger.warning("%s Until then, requests are answered with 503.", error)
        yield
