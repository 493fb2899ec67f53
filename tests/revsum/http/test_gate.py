import re
import time

import httpx2
import pytest

from revsum.http.access import COOKIE, SESSION_SECONDS
from tests.support.catalogue import contents, reviews_of, rows, store
from tests.support.web import READ_TOKEN, TOKEN, bearer, listening, records_of

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

PAGES = ["/", "/products/a", "/products/a/reviews", "/operations", "/docs", "/static/reference.js"]


@pytest.fixture
def guarded(connect, database):
    store(database, reviews_of("a"))
    return connect(api_token=TOKEN, api_read_token=READ_TOKEN)


def every_route(client):
    schema = client.get("/openapi.json", headers=bearer(TOKEN)).json()
    assert schema["security"] == [{"token": []}]
    listed = [
        (method.upper(), re.sub(r"\{\w+\}", "a", path))
        for path, methods in schema["paths"].items()
        for method in methods
    ]
    unlisted = [("GET", path) for path in (*PAGES, "/openapi.json")]
    return [*listed, *unlisted, ("POST", "/operations/requeue")]


def test_everything_but_the_health_check_needs_the_token(guarded):
    wrong = [{}, bearer("wrong"), bearer(""), bearer(TOKEN[:-1]), {"Authorization": b"Bearer \xe9"}]
    for method, path in every_route(guarded):
        for headers in [*wrong, {"Cookie": f"{COOKIE}=operator"}]:
            status = guarded.request(method, path, headers=headers).status_code
            assert status == (200 if path == "/healthz" else 401), path
    sent = guarded.post("/v1/reviews", json=records_of("b"), headers=bearer(TOKEN))
    assert sent.status_code == 202


@pytest.mark.parametrize("signs_in", [False, True])
def test_second_token_only_reads(guarded, database, signs_in):
    before = contents(database, ("reviews", "work", "hides"))
    if signs_in:
        guarded.post("/sign-in", data={"token": READ_TOKEN})
    headers = {} if signs_in else bearer(READ_TOKEN)
    for method, path in every_route(guarded):
        answer = guarded.request(method, path, headers=headers, json={"reason": "x"})
        # A made-up id or a missing parameter may be refused, but only after the gate.
        assert answer.status_code in ((200, 404, 422) if method == "GET" else (403,)), path
    assert contents(database, ("reviews", "work", "hides")) == before


def test_signing_in_gives_a_cookie_that_expires_and_holds_no_token(guarded, connect, monkeypatch):
    assert guarded.post("/sign-in", data={"token": "wrong"}).status_code == 401
    assert 'value="/products/a?rating=5"' in guarded.get("/products/a?rating=5").text

    answer = guarded.post("/sign-in", data={"token": TOKEN, "next": "/products/a?rating=5"})

    assert answer.headers["location"] == "/products/a?rating=5"
    cookie = answer.headers["set-cookie"]
    assert {"HttpOnly", "SameSite=lax"} <= set(cookie.split("; "))
    assert TOKEN not in cookie
    held = {"Cookie": cookie.partition(";")[0]}
    assert connect().get("/operations", headers=held).status_code == 200
    assert connect(api_token="another").get("/operations", headers=held).status_code == 401
    guarded.post("/sign-out")
    assert guarded.get("/operations").status_code == 401
    later = time.time() + SESSION_SECONDS + 2
    monkeypatch.setattr("itsdangerous.TimestampSigner.get_timestamp", lambda _: int(later))
    assert guarded.get("/operations", headers=held).status_code == 401


def test_readers_cookie_cannot_be_made_an_operators(guarded):
    cookie = guarded.post("/sign-in", data={"token": READ_TOKEN}).cookies[COOKIE]
    altered = {"Cookie": f"{COOKIE}={cookie.replace('reader', 'operator')}"}
    assert guarded.delete("/v1/products/a", headers=altered).status_code == 401


def test_signing_in_leads_to_no_other_site(guarded):
    for wanted in (
        "//x.invalid",
        "https://x.invalid",
        "/\\x.invalid",
        "/\t/x.invalid",
        "/\r\nA: b",
    ):
        answer = guarded.post("/sign-in", data={"token": TOKEN, "next": wanted})
        assert answer.headers["location"] == "/"


def test_with_no_token_only_loopback_names_are_answered(client, connect):
    for host in ("localhost:8000", "127.0.0.1", "[::1]:8000"):
        assert client.get("/v1/products", headers={"Host": host}).status_code == 200
    for host in ("x.invalid", "localhost.x.invalid", "127.0.0.1.x.invalid:8000", "[", ""):
        assert client.get("/v1/products", headers={"Host": host}).status_code == 403
    named = {"Host": "x.invalid", **bearer(TOKEN)}
    assert connect(api_token=TOKEN).get("/v1/products", headers=named).status_code == 200


@pytest.mark.parametrize("token", ["", TOKEN])
def test_another_site_can_only_link_to_a_page(connect, database, token):
    store(database, reviews_of("a"))
    client = connect(api_token=token)
    client.post("/sign-in", data={"token": token})
    before = contents(database, ("reviews", "work"))
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    for headers in (
        {"Origin": "http://x.invalid"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        link,
    ):
        answers = [
            client.post("/v1/reviews", json=records_of("b"), headers=headers),
            client.delete("/v1/products/a", headers=headers),
            client.post("/operations/requeue", data={"product_id": "a"}, headers=headers),
        ]
        assert [each.status_code for each in answers] == [403] * 3
        assert client.get("/", headers=headers).status_code == (200 if headers is link else 403)
    for kind in ({}, {"Content-Type": "text/plain; application/json"}):
        body = '[{"product_id": "b", "rating": 5}]'
        assert client.post("/v1/reviews", content=body, headers=kind).status_code == 415
    assert contents(database, ("reviews", "work")) == before
    own = client.delete("/v1/products/a", headers={"Origin": "http://localhost"})
    assert own.status_code == 200


def test_the_block_opens_no_other_route(guarded, connect):
    shop = "https://shop.example"
    client = connect(embed_origins=shop)
    assert client.get("/embed/a").status_code == 200
    for method, path in every_route(client):
        status = client.request(method, path).status_code
        assert status == (200 if path == "/healthz" else 401), path
        framed = client.request(method, path, headers={"Origin": shop, **bearer(TOKEN)})
        assert framed.status_code == 403, path
        assert "access-control-allow-origin" not in framed.headers
    for method in ("POST", "PUT", "DELETE", "OPTIONS"):
        assert client.request(method, "/embed/a").status_code == 401
    for path in ("/embed", "/embed/", "/embedded/a", "/%65mbed/a", "/products/a?/embed/"):
        assert client.get(path).status_code == 401


def test_a_path_that_climbs_out_of_the_block_finds_nothing(configure, database):
    store(database, reviews_of("a"))
    configure(api_token=TOKEN, embed_origins="https://shop.example")
    with listening() as address, httpx2.Client(base_url=address, timeout=90) as client:
        for step in (b"../", b"%2e%2e/", b"..%2f", b"/", b"a/../../", b"assets/../../"):
            # The client would resolve the dots in an ordinary URL.
            answer = client.get("/", extensions={"target": b"/embed/" + step + b"v1/products/a"})
            assert answer.status_code == 404
            assert "no such product" in answer.text


def test_with_no_token_other_names_reach_only_the_block(connect, database):
    store(database, reviews_of("a"))
    client, named = connect(embed_origins="https://shop.example"), {"Host": "x.invalid"}
    assert client.get("/embed/a", headers=named).status_code == 200
    assert client.get("/v1/blocks/a", headers=named).status_code == 403


def test_limits_are_stated_and_hold_for_chunked_bodies(configure, database):
    configure(max_body_bytes=1000, max_batch_reviews=5)
    with listening() as address, httpx2.Client(base_url=address, timeout=90) as client:
        client.headers["Content-Type"] = "application/json"
        for path in ("/v1/reviews", "/v1/requeue"):
            for body in (b" " * 1001, iter([b" " * 600] * 2)):
                answer = client.post(path, content=body)
                assert answer.status_code == 413
                assert "1,000 bytes" in answer.json()["detail"]
        answer = client.post("/v1/reviews", json=records_of("a"))
        assert answer.status_code == 413
        assert "limit of 5" in answer.json()["detail"]
        assert client.post("/v1/reviews", content=iter([b"[]", b" " * 998])).status_code == 202
    assert rows(database, "reviews") == []
