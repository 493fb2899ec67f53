import re
from pathlib import Path

import pytest

from db.hiding import hide
from revsum import InputError
from revsum.http.settings import HttpSettings
from tests.support.block import shoppers_reviews
from tests.support.catalogue import drain, store
from tests.support.web import TOKEN, bearer

SHOP = "https://shop.example"
FRAMED = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def shopper(connect, database):
    store(database, shoppers_reviews("a"))
    drain(database)
    return connect(api_token=TOKEN, embed_origins=f"{SHOP}/, http://localhost:3000")


def shows_nothing(answer):
    return "<body>\n</body>" in answer.text.replace("<!-- revsum block -->\n", "")


@on_sqlite
@pytest.mark.parametrize("token", ["", TOKEN])
def test_it_is_off_until_origins_are_listed(connect, database, token):
    store(database, shoppers_reviews("a"))
    drain(database)
    client = connect(api_token=token, embed_origins=" , ")
    absent = re.search("<title>.*</title>", client.get("/absent", headers=bearer(TOKEN)).text)[0]
    for path in ("/embed/a", "/embed/assets/block.js"):
        for headers in ({}, bearer(TOKEN)):
            answer = client.get(path, headers=headers)
            assert answer.status_code == 404
            assert absent in answer.text


def test_origins_are_read_as_people_write_them():
    written = "HTTPS://Shop.Example:443/,http://127.0.0.1:3000 ,\nhttps://shop.example http://a:80"
    assert HttpSettings(embed_origins=written).origins == (
        SHOP,
        "http://127.0.0.1:3000",
        "http://a",
    )


@pytest.mark.parametrize(
    "written",
    [
        *"* null 'self' shop.example https://*.example https: ftp://shop.example".split(),
        *(SHOP + each for each in ("/cart", "?a", ";", ":0", ":65536", "\r\nA: b", "@x", "é")),
    ],
)
def test_anything_else_is_refused_at_the_start(written):
    with pytest.raises(InputError, match=r"REVSUM_EMBED_ORIGINS: .* is not an origin"):
        HttpSettings(embed_origins=written).check()


def test_only_listed_origins_may_frame_or_fetch_it(shopper):
    answer = shopper.get("/embed/a", headers=FRAMED | {"Host": "reviews.example"})
    assert "Machine-generated" in answer.text
    policy = answer.headers["content-security-policy"]
    assert policy.endswith(f"; frame-ancestors {SHOP} http://localhost:3000")
    assert "script-src" not in policy
    assert answer.headers["vary"] == "Origin"
    for origin in (SHOP, f"{SHOP}.evil.example", "http://shop.example", "null"):
        headers = shopper.get("/embed/a", headers={"Origin": origin}).headers
        assert headers.get("access-control-allow-origin") == (SHOP if origin == SHOP else None)
    assert shopper.get("/embed/a", headers=bearer(TOKEN)).text == answer.text


def test_it_is_cached_for_a_minute_and_a_takedown_changes_its_tag(shopper, database):
    first = shopper.get("/embed/a")
    assert first.headers["cache-control"] == "public, max-age=60, must-revalidate"
    held = {"If-None-Match": f'"other", W/{first.headers["etag"]}', "Origin": SHOP}
    again = shopper.get("/embed/a", headers=held)
    assert (again.status_code, again.headers["access-control-allow-origin"]) == (304, SHOP)
    assert shopper.head("/embed/a").headers["etag"] == first.headers["etag"]

    hide(database, "a", "", "", "a recall")
    after = shopper.get("/embed/a", headers=held)
    assert after.status_code == 200
    assert shows_nothing(after)
    assert "recall" not in after.text


@on_sqlite
def test_a_problem_shows_nothing_and_repeats_nothing(shopper):
    for path, status in (
        ("/embed/<typo>", 404),
        ("/embed/%ff%00typo", 404),
        (f"/embed/{'typo' * 99}", 404),
        ("/embed/a?accent=typo", 422),
        ("/embed/a?font=typo;}", 422),
    ):
        answer = shopper.get(path, headers=FRAMED)
        assert answer.status_code == status
        assert shows_nothing(answer)
        assert "typo" not in answer.text
        assert SHOP in answer.headers["content-security-policy"]
    assert "<title>The accent is not a colour." in shopper.get("/embed/a?accent=typo").text

    Path("test.db").write_text("no longer a database" * 99)
    answer = shopper.get("/embed/a", headers=bearer(TOKEN))
    assert (answer.status_code, answer.headers["cache-control"]) == (503, "no-store")
    assert shows_nothing(answer)
    assert "test.db" not in answer.text


@on_sqlite
def test_ids_may_look_like_paths(shopper, database):
    store(database, [*shoppers_reviews("assets/block.js"), *shoppers_reviews("a/reviews")])
    drain(database)
    for path in ("/embed/assets%2Fblock.js", "/embed/a/reviews"):
        assert "Machine-generated" in shopper.get(path).text
    assert "customElements" in shopper.get("/embed/assets/block.js").text


def test_the_api_gives_the_same_as_data_for_a_token(shopper):
    assert shopper.get("/v1/blocks/a").status_code == 401
    block = shopper.get("/v1/blocks/a", headers=bearer(TOKEN)).json()
    page = shopper.get("/embed/a").text
    assert block["text"] in page
    assert block["aspects"][0]["quotes"][0]["text"] in page
    assert shopper.get("/v1/blocks/typo", headers=bearer(TOKEN)).status_code == 404
