"""`revsum serve` as a process, beside a real worker and a database that comes and goes."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager

import httpx2
import pytest

from tests.support.servers import free_port, listens, wait_until
from tests.support.web import TOKEN, bearer, records_of


def serving(stack, **settings):
    port = free_port()
    stack.revsum("serve", "--port", port, **settings)
    wait_until(lambda: listens(port), "the server listens")
    return httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=90)


@contextmanager
def stopped(postgres):
    postgres.stop()
    try:
        yield
    finally:
        postgres.start()


def test_posted_reviews_are_summarised_by_a_worker(stack):
    stack.worker()
    with serving(stack, api_token=TOKEN) as client:
        client.headers.update(bearer(TOKEN))
        assert client.post("/v1/reviews", json=records_of("a/b c")).status_code == 202

        [change] = wait_until(
            lambda: client.get("/v1/changes").json()["changes"], "it is published"
        )

        product = client.get("/v1/products/a/b c/summaries?aspect=battery&rating=0").json()
    assert (change["product_id"], change["kind"]) == ("a/b c", "updated")
    assert (product["state"], product["revision"]) == ("current", change["cursor"])
    [battery] = product["summaries"]
    assert (battery["review_count"], battery["positive_count"]) == (3, 3)
    assert "battery" in battery["text"]
    assert battery["citations"]


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_database_outage_is_a_503_that_passes(stack, postgres):
    def statuses():
        answers = [client.get(path) for path in ("/healthz", "/metrics", "/v1/products", "/")]
        answers.append(client.post("/v1/reviews", json=records_of("a")))
        for answer in answers:
            assert "made-up-secret" not in answer.text
            assert ("retry-after" in answer.headers) == (answer.status_code == 503)
        return [answer.status_code for answer in answers]

    with ExitStack() as closing:
        with stopped(postgres):
            client = closing.enter_context(serving(stack))
            assert statuses() == [503] * 5
        assert statuses() == [200] * 4 + [202]
        with stopped(postgres):
            assert statuses() == [503] * 5
        assert statuses() == [200] * 4 + [202]
        # Connections that died unnoticed cost no request.
        postgres.stop()
        postgres.start()
        assert statuses() == [200] * 4 + [202]


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("flags", "settings", "cause"),
    [
        (["--host", "0.0.0.0"], {}, "Set REVSUM_API_TOKEN"),
        ([], {"API_READ_TOKEN": "a"}, "is a second token"),
        ([], {"API_READ_TOKEN": "a", "API_TOKEN": "a"}, "is a second token"),
        ([], {"API_TOKEN": "made-up secret"}, "REVSUM_API_TOKEN"),
        ([], {"PROFILE": "none"}, "REVSUM_PROFILE"),
    ],
)
def test_unsafe_or_wrong_settings_stop_the_server(command, monkeypatch, flags, settings, cause):
    monkeypatch.setattr("os.environ", {f"REVSUM_{k}": v for k, v in settings.items()})
    monkeypatch.setattr("uvicorn.run", lambda *_, **__: pytest.fail("It started."))
    finished = command("serve", *flags)
    assert finished.status == 1
    assert cause in finished.err
    assert "secret" not in finished.err


def test_serving_imports_no_torch_and_other_commands_no_fastapi():
    script = """
import sys, revsum.cli.app
assert "fastapi" not in sys.modules
from fastapi.testclient import TestClient
import revsum.http.server
from revsum.http.app import create_app
with TestClient(create_app(), base_url="http://localhost") as client:
    client.post("/v1/reviews", json=[{"product_id": "a", "text": "Fine."}]).raise_for_status()
    for path in ("/", "/metrics", "/operations", "/products/a"):
        client.get(path).raise_for_status()
assert not {"torch", "transformers"} & set(sys.modules)
"""
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
