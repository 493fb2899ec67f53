import pytest
from starlette.exceptions import HTTPException
from starlette.requests import Request

from revsum import InputError
from revsum.http.pages.paging import Page, Paging


def page_at(query, **options):
    scope = {"type": "http", "path": "/things/a%2Fb", "query_string": query.encode()}
    return Page.asked(Request(scope), **options)


def test_links_keep_the_rest_of_the_query():
    page = page_at("path=a%26b&tag=x&tag=y&empty=&page=2")
    assert page.offset == 25
    assert page.of(51) == Paging(
        first=26,
        last=50,
        total=51,
        previous="/things/a%2Fb?path=a%26b&tag=x&tag=y",
        next="/things/a%2Fb?path=a%26b&tag=x&tag=y&page=3",
    )


@pytest.mark.parametrize("total", [0, 1, 25])
def test_list_that_fits_one_page_has_no_links(total):
    paging = page_at("").of(total)
    assert (paging.last, paging.previous, paging.next) == (total, None, None)


def test_page_past_the_end_leads_to_the_last():
    with pytest.raises(HTTPException) as redirect:
        page_at("hides=9", name="hides", anchor="hidden").of(26)
    assert redirect.value.headers == {"Location": "/things/a%2Fb?hides=2#hidden"}


@pytest.mark.parametrize("number", ["0", "-1", "two", "1.5", "9" * 30])
def test_what_is_no_page_number_is_refused(number):
    with pytest.raises(InputError, match="whole number from 1"):
        page_at(f"page={number}")
