"""The block for a shop's page. The gate lets anyone read under `/embed/`, once that is on."""

import logging
from html import escape
from importlib.resources import files

from fastapi import APIRouter, Request, Response

from revsum import DatabaseError, InputError, NotFoundError
from revsum.block.markup import fragment, stylesheet
from revsum.block.values import Block, BlockStyle
from revsum.http.browser_policy import embeddable
from revsum.http.etags import tagged
from revsum.http.parameters import ProductId, Service

MAX_AGE_SECONDS = 60
"""How long a takedown may take to reach shoppers."""
_SCRIPT = files("revsum.block").joinpath("block.js").read_text(encoding="ascii")
_PAGE_CSS = "body { margin: 0; font-family: system-ui, sans-serif; }"
_TITLE = "Customers say"

router = APIRouter(tags=["Summaries"])
logger = logging.getLogger(__name__)


@router.get("/v1/blocks/{product_id:id}")
def get_block(product_id: ProductId, service: Service) -> Block:
    """What the "Customers say" block shows, for a shop that draws its own.

    It holds no review id, whole review, contact detail or hidden word. Escape all of its text.
    """
    return service.block(product_id)


# A product with this name is still reached, with its slash as %2F.
@router.api_route("/embed/assets/block.js", methods=["GET", "HEAD"], include_in_schema=False)
async def block_script(request: Request) -> Response:
    return _for_shoppers(request, _SCRIPT, "text/javascript")


@router.api_route("/embed/{product_id:id}", methods=["GET", "HEAD"], include_in_schema=False)
def block_page(
    product_id: str,
    request: Request,
    service: Service,
    accent: str = "",
    color: str = "",
    background: str = "",
    font: str = "",
) -> Response:
    """A problem gives an empty page. Only its title, which no frame shows, has the cause."""
    style = BlockStyle(accent=accent, color=color, background=background, font=font)
    try:
        css = stylesheet(style)
    except InputError as error:
        return _page(request, 422, str(error))
    try:
        block = service.block(product_id)
    except (NotFoundError, InputError):
        return _page(request, 404, "There is no such product.")
    except DatabaseError as error:
        logger.warning("%s", error)
        return _page(request, 503, "Unavailable. Try again shortly.")
    return _page(request, 200, _TITLE, fragment(block, style), css)


def _page(request: Request, status: int, title: str, body: str = "", css: str = "") -> Response:
    html = (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_PAGE_CSS}</style>\n<body>\n{body}</body>\n</html>\n"
    )
    return _for_shoppers(request, html, "text/html", status, css)


def _for_shoppers(
    request: Request, body: str, media_type: str, status: int = 200, css: str = ""
) -> Response:
    origins = request.app.state.settings.origins
    headers = embeddable(origins, request.headers.get("origin"), [_PAGE_CSS, css])
    if status in (200, 404):
        headers["cache-control"] = f"public, max-age={MAX_AGE_SECONDS}, must-revalidate"
    if status == 200:
        return tagged(request, body.encode(), headers, media_type)
    return Response(body, status, headers, media_type)
