import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.servers import free_port
from worker.pipeline.errors import ModelError
from worker.pipeline.models.choice import ChatServer
from worker.pipeline.models.remote_chat import RemoteChat

HELLO = [[{"role": "user", "content": "hello"}]]
REPLY = (200, json.dumps({"choices": [{"message": {"content": "Customers like it."}}]}))
HANG = None


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        answer = self.server.script.pop(0)
        if answer is HANG:
            self.server.finished.wait()
            return
        self.send_response(answer[0])
        self.end_headers()
        self.wfile.write(answer[1].encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as started:
        started.requests, started.finished = [], threading.Event()
        threading.Thread(target=started.serve_forever, args=(0.02,)).start()
        yield started
        started.finished.set()
        started.shutdown()


def client(port, retries=1):
    url = f"http://user:made-up-secret@127.0.0.1:{port}/v1/"
    return RemoteChat(
        ChatServer(url=url, api_key="key", timeout_seconds=2, retries=retries), "tiny"
    )


@pytest.mark.parametrize("first", [(503, ""), (429, ""), HANG])
def test_a_passing_failure_is_retried(server, first):
    server.script = [first, REPLY]
    assert client(server.server_port).chat(HELLO, 50) == ["Customers like it."]
    sent = {"model": "tiny", "messages": HELLO[0], "max_tokens": 70, "temperature": 0}
    assert server.requests == [("/v1/chat/completions", "Bearer key", sent)] * 2


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, "hello"), "status 404"),
        ((200, "<html>"), "not answer with a chat"),
        (HANG, "timed out"),
    ],
)
def test_a_lasting_failure_names_its_cause_and_no_secret(server, answer, cause):
    server.script = [answer]
    with pytest.raises(ModelError, match=cause) as raised:
        client(server.server_port, retries=0).chat(HELLO, 50)
    assert "made-up-secret" not in str(raised.value)
    assert "hello" not in str(raised.value)


def test_a_server_that_is_down_is_reported():
    with pytest.raises(ModelError, match="cannot be reached"):
        client(free_port(), retries=0).chat(HELLO, 50)
