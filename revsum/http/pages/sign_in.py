"""Trade a token for a cookie, and give the cookie up."""

import re
from typing import Annotated
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from revsum.http.access import COOKIE, SESSION_SECONDS, Access
from revsum.http.pages.rendering import render

# A browser reads `//host` and `/\host` as another site, and first drops tabs and line breaks.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")
_REFERRER = re.compile(r"https?://[^/]+(?P<path>/[^?]*)\??(?P<query>.*)")
# The rest of a query may announce that an earlier change was done.
_PLACE_IN_PAGE = ("aspect", "rating", "cursor", "page", "from", "paused")

router = APIRouter()


def sign_in_form(request: Request) -> Response:
    """Shown in place of a page that needs a token, and leads back to it."""
    if request.method not in ("GET", "HEAD"):
        return _form(request, 401, _page_of_form(request), is_undone=True)
    path, query = request.scope["path"], request.scope["query_string"].decode("latin-1")
    return _form(request, 401, f"{path}?{query}" if query else path)


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    if request.app.state.access.is_open:
        return RedirectResponse("/", 303)
    return _form(request, 200, "/")


@router.post("/sign-in")
def sign_in(
    request: Request,
    token: Annotated[str, Form()] = "",
    wanted: Annotated[str, Form(alias="next")] = "/",
    is_undone: Annotated[bool, Form(alias="undone")] = False,
) -> Response:
    access: Access = request.app.state.access
    role = access.role_of_token(token)
    if role is None:
        return _form(request, 401, wanted, is_wrong=True, is_undone=is_undone)
    response = RedirectResponse(wanted if _OWN_PATH.fullmatch(wanted) else "/", 303)
    response.set_cookie(
        COOKIE,
        access.cookie_for(role),
        max_age=SESSION_SECONDS,
        httponly=True,
        samesite="lax",
        # Behind a proxy that ends TLS, only the browser knows the scheme.
        secure=request.headers.get("origin", request.scope["scheme"]).startswith("https"),
    )
    return response


@router.post("/sign-out")
def sign_out() -> Response:
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(COOKIE, httponly=True)
    return response


def _form(
    request: Request, status: int, wanted: str, *, is_wrong: bool = False, is_undone: bool = False
) -> Response:
    return render(
        request, "sign_in.html", status, wanted=wanted, is_wrong=is_wrong, is_undone=is_undone
    )


def _page_of_form(request: Request) -> str:
    """The page that a form was sent from. With no word of it, the one above the form's action."""
    if not (referrer := _REFERRER.fullmatch(request.headers.get("referer", ""))):
        return str(request.scope["path"]).rpartition("/")[0] or "/"
    kept = [each for each in parse_qsl(referrer["query"]) if each[0] in _PLACE_IN_PAGE]
    return f"{referrer['path']}?{urlencode(kept)}" if kept else referrer["path"]
