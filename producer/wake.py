"""Tell workers to look at the table. A wake-up names no product, so losing one loses nothing."""

import logging
from typing import Any

QUEUE = "revsum"
TASK = "revsum.refresh"
MAX_WAKE_UPS = 32
"""The queue is topped up to this length at most. One wake-up keeps a worker busy until idle."""

_TIMEOUT_SECONDS = 2

logger = logging.getLogger(__name__)


class Waker:
    def __init__(self, broker_url: str) -> None:
        from celery import Celery

        self._app: Any = Celery(set_as_current=False)
        self._broker_url = broker_url
        self._app.conf.update(
            task_default_queue=QUEUE,
            task_publish_retry=False,
            broker_connection_timeout=_TIMEOUT_SECONDS,
            # Publishing to a frozen Redis would otherwise block.
            broker_transport_options={
                "socket_timeout": _TIMEOUT_SECONDS,
                "socket_connect_timeout": _TIMEOUT_SECONDS,
                "max_retries": 0,
            },
        )
        self._is_reachable = True

    def wake(self, due_products: int) -> None:
        """Never raises for a broker that is down: the workers' sweep catches up."""
        from kombu.exceptions import KombuError
        from redis import RedisError

        try:
            # Celery puts CELERY_BROKER_URL before a URL that it is given in any other way.
            with self._app.connection_for_write(self._broker_url) as connection:
                waiting = connection.default_channel.client.llen(QUEUE)
                for _ in range(min(due_products, MAX_WAKE_UPS) - waiting):
                    self._app.send_task(TASK, connection=connection, ignore_result=True)
        except (KombuError, RedisError, OSError) as error:
            if self._is_reachable:
                logger.warning(
                    "Cannot reach the broker (%s). Nothing is lost: workers pick up what is due "
                    "once it is back. Check REVSUM_BROKER_URL if this lasts.",
                    str(error).rstrip("."),
                )
            self._is_reachable = False
        else:
            self._is_reachable = True
