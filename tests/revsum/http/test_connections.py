import socket
import time
from contextlib import ExitStack, suppress
from http.client import HTTPConnection

import pytest

from tests.support.servers import wait_until
from tests.support.web import listening

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
POST = (
    b"POST /v1/reviews HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    b"Content-Length: 900000\r\n\r\n"
)


@pytest.fixture
def serve(configure):
    """Starts a server, and gives a way to open connections to it."""
    with ExitStack() as stack:

        def serve(**settings):
            configure(**settings)
            address = ("127.0.0.1", int(stack.enter_context(listening()).rpartition(":")[2]))
            return lambda: stack.enter_context(socket.create_connection(address, timeout=60))

        yield serve


def read_until_dropped(client):
    received = b""
    with suppress(ConnectionResetError):
        while part := client.recv(1 << 16):
            received += part
    return received


def is_refused(client, data):
    try:
        client.sendall(data)
    except ConnectionError:
        return True
    return False


def status(client, *request, **options):
    connection = HTTPConnection("localhost")
    connection.sock = client
    connection.request(*request, **options)
    with connection.getresponse() as response:
        response.read()
        return response.status


def test_a_client_that_falls_silent_is_dropped(serve):
    connect = serve(client_timeout_seconds=0.2)
    sent = [b"", HEALTH[:20], POST + b"[", HEALTH + HEALTH[:20]]
    clients = [connect() for _ in sent]
    for client, data in zip(clients, sent, strict=True):
        client.sendall(data)
    assert [read_until_dropped(each)[9:12] for each in clients] == [b"", b"", b"", b"200"]


@pytest.mark.parametrize("start", [b"GET /", POST], ids=["headers", "body"])
def test_a_client_that_trickles_is_dropped(serve, start):
    client = serve(client_timeout_seconds=0.2)()
    client.sendall(start)
    assert wait_until(lambda: is_refused(client, b"a"), "it is dropped", 30)


def test_a_client_that_does_not_read_is_dropped(serve):
    client = serve(client_timeout_seconds=0.2)()
    client.sendall(HEALTH.replace(b"/healthz", b"/openapi.json") * 500)
    assert wait_until(lambda: is_refused(client, b"\r\n"), "it is dropped", 30)


def test_slow_work_and_a_steady_upload_are_not_cut_off(serve, monkeypatch):
    def steadily():
        for _ in range(30):
            yield b" " * 20_000
            time.sleep(0.05)
        yield b'[{"product_id": "a", "text": "Fine."}]'

    connect = serve(client_timeout_seconds=1)
    monkeypatch.setattr("revsum.Revsum._wake", lambda *_: time.sleep(1.2))
    headers = {"Content-Type": "application/json"}
    assert status(connect(), "POST", "/v1/reviews", steadily(), headers=headers) == 202


def test_idle_clients_make_room_for_a_new_one(serve):
    connect = serve(client_timeout_seconds=600, max_connections=5)
    idle = [connect() for _ in range(20)]
    assert status(connect(), "GET", "/healthz") == 200
    assert read_until_dropped(idle[0]) == b""
    assert status(idle[-1], "GET", "/healthz") == 200
