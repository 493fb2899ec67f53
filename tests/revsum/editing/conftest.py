import pytest

from revsum import Revsum
from tests.support.edits import publish


@pytest.fixture
def service(database, database_url):
    publish(database)
    with Revsum(database_url) as service:
        yield service
