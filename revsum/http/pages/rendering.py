"""Templates, in which every value is escaped."""

from importlib.resources import files

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse

from db.editing.sentences import digest
from revsum.alert_wording import rates
from revsum.http.access import Role
from revsum.http.pages import links, wording

_STYLES = files("revsum.http").joinpath("styles").iterdir()
STYLESHEET = "".join(
    each.read_text(encoding="utf-8")
    for each in sorted(_STYLES, key=lambda each: (each.name != "base.css", each.name))
)
"""Part of each page, so that the sign-in page needs no file that is served without a token."""

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("revsum.http"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(stylesheet=STYLESHEET, links=links)
_TEMPLATES.filters.update(
    number="{:,}".format,
    counted=wording.counted,
    share=wording.share,
    duration=wording.duration,
    since=wording.since,
    seconds_until=wording.seconds_until,
    rates=rates,
    digest=digest,
)


def render(request: Request, template: str, status: int = 200, **values: object) -> HTMLResponse:
    role = getattr(request.state, "role", None)
    page = _TEMPLATES.get_template(template).render(
        signed_in=role is not None and not request.app.state.access.is_open,
        may_read=role is not None,
        may_change=role is Role.OPERATOR,
        **values,
    )
    return HTMLResponse(page.encode(errors="replace"), status)
