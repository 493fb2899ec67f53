from contextlib import closing

import pytest

from tests.drills.stack import Stack


@pytest.fixture
def stack(request, database, database_url, tmp_path):
    """The two deployments: polling on SQLite, and Celery on Redis and Postgres."""
    redis = None if database.is_sqlite else request.getfixturevalue("redis_server")
    with closing(Stack(database, database_url, redis, tmp_path)) as made:
        yield made
