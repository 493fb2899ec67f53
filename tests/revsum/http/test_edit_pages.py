import pytest

from tests.support.catalogue import SECRET, SECRET_WORD, drain, review, reviews_of, rows, store
from tests.support.web import READ_TOKEN, TOKEN, bearer


@pytest.fixture(autouse=True)
def published(database):
    store(database, [*reviews_of("a"), review("a", "secret", SECRET)], max_words=60)
    drain(database)


def test_review_is_hidden_with_a_reason_and_unhidden(client):
    assert SECRET in client.get("/products/a/hide?review_id=secret").text
    form = {"action": "hide", "review_id": "secret", "reason": "names a person"}
    back = client.post("/products/a/edit", data=form).headers["location"]

    for path in (back, "/products/a/hide?review_id=secret"):
        assert "names a person" in client.get(path).text
        assert SECRET_WORD not in client.get(path).text
    client.post("/products/a/edit", data={"action": "unhide", "review_id": "secret"})
    assert client.get("/v1/hidden").json()["hidden"] == []


def test_reader_sees_no_controls_and_changes_nothing(connect, database):
    client, reader = connect(api_token=TOKEN, api_read_token=READ_TOKEN), bearer(READ_TOKEN)
    assert "/edit" in client.get("/products/a", headers=bearer(TOKEN)).text
    assert "/edit" not in client.get("/products/a", headers=reader).text
    form = {"action": "pin", "text": "Ours."}
    for answer in (
        client.get("/products/a/edit", headers=reader),
        client.get("/products/a/hide?review_id=secret", headers=reader),
        client.post("/products/a/edit", data=form, headers=reader),
        client.post("/v1/products/a/pin", json={"text": "Ours."}, headers=reader),
    ):
        assert answer.status_code == 403
    assert rows(database, "pins") == []
    assert client.get("/products/a/edit", headers=bearer(TOKEN)).status_code == 200


def test_each_edit_has_its_route(client, database):
    def post(path, **order):
        answer = client.post(f"/v1/products/a/{path}", json=order)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def text():
        return client.get("/v1/products/a").json()["summaries"][0]["text"]

    whole, first = text(), client.get("/v1/products/a/sentences").json()["sentences"][0]
    assert post("leave-out", sentence=first["id"])["sentences"][0]["is_left_out"]
    assert first["text"] not in text()
    post("put-back", sentence=0)
    assert post("pin", text="Ours.")["pins"] == client.get("/v1/pins").json()["pins"] != []
    assert text() == "Ours."
    post("pin", revision=client.get("/v1/products/a/history").json()["history"][-1]["revision"])
    assert (text(), post("unpin")) == (whole, {"pins": []})

    assert "power" in post("aspects/rename", aspect="battery", name="power")["aspects"]
    post("aspects/drop", aspect="wifi")
    assert post("aspects/restore", aspect="power") == client.get("/v1/products/a/aspects").json()
    assert rows(database, "aspect_edits") == [("a", "wifi", None)]
    for path, order, status in (("pin", {"txet": "Ours."}, 422), ("unpin", {}, 404)):
        assert client.post(f"/v1/products/a/{path}", json=order).status_code == status
