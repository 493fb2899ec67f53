import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import Mock

import pytest

from revsum import InputError, Revsum
from tests.support.servers import free_port
from worker.pipeline.errors import ModelError
from worker.pipeline.models.remote_chat import RemoteChat
from worker.pipeline.models.roles import Role
from worker.settings import ModelSettings

HELLO = [[{"role": "user", "content": "hello"}]]
HANG = None


def reply(content):
    return 200, json.dumps({"choices": [{"message": {"content": content}}]})


REPLY = reply("Customers like it.")


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        answer = self.server.script.pop(0)
        if answer is HANG:
            self.server.finished.wait()
            return
        self.server.together.wait(60)
        self.send_response(answer[0])
        for header in answer[2:]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(answer[1].encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as started:
        started.requests, started.finished = [], threading.Event()
        started.together = threading.Barrier(1)
        threading.Thread(target=started.serve_forever, args=(0.02,)).start()
        yield started
        started.finished.set()
        started.shutdown()


def client(port, retries=1, query="", **more):
    url = f"http://user:made-up-secret@127.0.0.1:{port}/v1/{query}"
    settings = ModelSettings(
        chat_url=url, chat_api_key="key", chat_timeout_seconds=2, chat_retries=retries, **more
    )
    return RemoteChat(settings.choice().chat_server, "tiny")


@pytest.mark.parametrize("first", [(503, ""), (429, "", ("Retry-After", "0.5")), HANG])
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
        ((401, "hello"), "status 401 for tiny. Check REVSUM_CHAT_API_KEY"),
        ((400, "hello: 'max_tokens' is not supported"), "refuses the request's max_tokens.*EXTRA"),
        ((400, "hello: 'temperature' does not support 0"), "refuses the request's temperature"),
        (reply(None), "empty answer"),
        (reply(" \n"), "empty answer"),
        (reply("<think>They say hello, so"), "empty answer"),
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


@pytest.mark.parametrize("thought", ["<think>Hm.\nWell.</think>\n\n", "Hm.</think>"])
def test_thinking_is_no_part_of_the_answer(server, thought):
    server.script = [reply(f"{thought}Customers like it.")]
    assert client(server.server_port).chat(HELLO, 50) == ["Customers like it."]


@pytest.mark.parametrize(("asked", "waited"), [("1", 1), ("86400", 2)])
def test_retry_after_is_obeyed_up_to_the_timeout(server, monkeypatch, asked, waited):
    waits = []
    monkeypatch.setattr("urllib3.util.retry.time", Mock(sleep=waits.append))
    server.script = [(429, "", ("Retry-After", asked)), REPLY]
    client(server.server_port).chat(HELLO, 50)
    assert waits == [waited]


def test_a_query_stays_at_the_end_of_the_url(server):
    server.script = [REPLY]
    client(server.server_port, query="?api-version=1").chat(HELLO, 50)
    assert server.requests[0][0] == "/v1/chat/completions?api-version=1"


def test_extra_fields_are_added_or_left_out_and_make_other_results(server, monkeypatch):
    plain = ModelSettings(chat_url="http://localhost").choice()
    monkeypatch.setenv("REVSUM_CHAT_EXTRA", '{"max_tokens": null, "temperature": 1, "a": {"b": 2}}')
    server.script = [REPLY]
    client(server.server_port).chat(HELLO, 50)
    sent = {"model": "tiny", "messages": HELLO[0], "temperature": 1, "a": {"b": 2}}
    assert server.requests[0][2] == sent
    changed = ModelSettings(chat_url="http://localhost").choice()
    assert changed.fingerprint(Role.CHAT) != plain.fingerprint(Role.CHAT)


@pytest.mark.parametrize("extra", ["{", "[1]"])
def test_extra_fields_must_be_a_json_object(monkeypatch, extra):
    monkeypatch.setenv("REVSUM_CHAT_EXTRA", extra)
    with pytest.raises(InputError, match="REVSUM_CHAT_EXTRA"):
        Revsum()


def test_as_many_requests_are_sent_at_once_as_the_setting_says(server):
    server.script, server.together = [REPLY] * 5, threading.Barrier(5)
    assert len(client(server.server_port, chat_concurrency=5).chat(HELLO * 5, 50)) == 5
