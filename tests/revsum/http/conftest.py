from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from revsum.http.app import create_app


@pytest.fixture
def configure(database, database_url, monkeypatch):
    """Sets REVSUM_* variables, beside those that point a server at the test's database."""

    def configure(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"REVSUM_{name.upper()}", str(value))

    configure(database_url=database_url, aspects="electronics", max_words=20, min_reviews=1)
    return configure


@pytest.fixture
def connect(configure):
    with ExitStack() as stack:

        def connect(**settings):
            configure(**settings)
            client = TestClient(create_app(), base_url="http://localhost", follow_redirects=False)
            return stack.enter_context(client)

        yield connect


@pytest.fixture
def client(connect):
    return connect()
