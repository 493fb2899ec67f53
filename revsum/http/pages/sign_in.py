"""Trade a token for a cookie, and give the cookie up."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from revsum.http.access import COOKIE, SESSION_SECONDS, Access
from revsum.http.pages.rendering import render

# A browser reads `//host` and `/\host` as another site, and first drops tabs and line breaks.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")

router = APIRouter()


def sign_in_form(request: Request) -> Response:
    """Shown in place of a page that needs a token, and leads back to it."""
    path, query = request.scope["path"], request.scope["query_string"].decode("latin-1")
    asked = f"{path}?{query}" if query else path
    wanted = asked if request.method == "GET" else "/"
    return render(request, "sign_in.html", 401, wanted=wanted, is_wrong=False)


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    if request.app.state.access.is_open:
        return RedirectResponse("/", 303)
    return render(request, "sign_in.html", wanted="/", is_wrong=False)


@router.post("/sign-in")
def sign_in(
    request: Request,
    token: Annotated[str, Form()] = "",
    wanted: Annotated[str, Form(alias="next")] = "/",
) -> Response:
    access: Access = request.app.state.access
    role = access.role_of_token(token)
    if role is None:
        return render(request, "sign_in.html", 401, wanted=wanted, is_wrong=True)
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
