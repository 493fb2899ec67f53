"""Made-up reviews as a shop would post them, and a real server for tests that need a socket."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from revsum.http.app import create_app
from revsum.http.connections import Connection
from revsum.http.settings import HttpSettings
from tests.support.catalogue import OPINIONS, ScriptedModels, drain
from tests.support.servers import wait_until

TOKEN, READ_TOKEN = "made-up-operator-token", "made-up-reader-token"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def records_of(product_id):
    return [
        {"product_id": product_id, "review_id": f"r{number}", "rating": rating, "text": text}
        for number, (rating, text) in enumerate(OPINIONS)
    ]


def fail_what_is_due(database, message):
    def crash(*_):
        raise RuntimeError(message)

    drain(database, ScriptedModels(crash), max_attempts=1)


@contextmanager
def listening():
    """Serve from a thread of this process, and give the address."""
    http = Connection.configured(HttpSettings())
    server = uvicorn.Server(uvicorn.Config(create_app(), log_config=None, http=http, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            wait_until(lambda: server.started, "the server has started")
            yield address
        finally:
            server.should_exit = True
            thread.join()
