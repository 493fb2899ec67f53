"""Numbered pages, as in `?page=3`: Previous, Next, and "51 to 75 of 1,206".

In the route:

    page = Page.asked(request)
    found = service.things(offset=page.offset, limit=page.size)
    return render(request, "things.html", found=found, paging=page.of(found.total))

In the template, below the list:

    {{ parts.paging(paging) }}

The links keep the rest of the request's query. A second list on one page takes another `name`,
and an `anchor` to scroll to.
"""

import re
from dataclasses import dataclass
from typing import Self

from starlette.exceptions import HTTPException
from starlette.requests import Request

from revsum import InputError
from revsum.http.pages import links

_NUMBER = re.compile(r"[1-9][0-9]{0,6}")


@dataclass(frozen=True, kw_only=True)
class Paging:
    """What `parts.paging` shows. `first` and `last` count items, from 1."""

    first: int
    last: int
    total: int
    previous: str | None
    next: str | None


@dataclass(frozen=True)
class Page:
    request: Request
    number: int
    size: int
    name: str
    anchor: str

    @classmethod
    def asked(cls, request: Request, size: int = 25, name: str = "page", anchor: str = "") -> Self:
        number = request.query_params.get(name) or "1"
        if not _NUMBER.fullmatch(number):
            raise InputError("A page's number is a whole number from 1 to 9,999,999.")
        return cls(request, int(number), size, name, anchor)

    @property
    def offset(self) -> int:
        """How many items come before this page."""
        return (self.number - 1) * self.size

    def of(self, total: int) -> Paging:
        """Raises a redirect to the last page if this one is past it: lists shrink under links."""
        pages = max(-(-total // self.size), 1)
        if self.number > pages:
            raise HTTPException(303, "The list ends sooner.", {"Location": self._link(pages)})
        return Paging(
            first=min(self.offset + 1, total),
            last=min(self.offset + self.size, total),
            total=total,
            previous=self._link(self.number - 1) if self.number > 1 else None,
            next=self._link(self.number + 1) if self.number < pages else None,
        )

    def _link(self, number: int) -> str:
        address = links.changed(self.request, **{self.name: number if number > 1 else None})
        return f"{address}#{self.anchor}" if self.anchor else address
