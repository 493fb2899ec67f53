"""Drop clients that hold a connection and do not use it. Uvicorn would wait for them for ever."""

import asyncio
import time
from functools import partial
from typing import Any, Self, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from revsum.http.settings import HttpSettings

_LEAST_BYTES = 10_000


class Connection(HttpToolsProtocol):
    """A client has one timeout for its headers, and one for each `_LEAST_BYTES` of a body."""

    _timer: asyncio.TimerHandle

    def __init__(self, *, settings: HttpSettings, **uvicorns: Any) -> None:
        super().__init__(**uvicorns)
        self._settings = settings
        self._received = self._unsent = 0
        self._waiting_since = 0.0

    @classmethod
    def configured(cls, settings: HttpSettings) -> type[Self]:
        """For uvicorn, which calls it as it would a class."""
        return cast(type[Self], partial(cls, settings=settings))

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_clock()
        if len(self.connections) > self._settings.max_connections:
            self._make_room()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def on_headers_complete(self) -> None:
        self._restart_clock()
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._received += len(body)
        if self._received >= _LEAST_BYTES:
            self._restart_clock()
        super().on_body(body)

    def on_response_complete(self) -> None:
        self._restart_clock()
        super().on_response_complete()

    @property
    def _is_being_served(self) -> bool:
        """The server is at work on a request, so the wait is not the client's doing."""
        if self.cycle is None or self.cycle.response_complete or self.flow.write_paused:
            return False
        return self.flow.read_paused or not self.cycle.more_body

    def _start_clock(self) -> None:
        self._received, self._unsent = 0, self.transport.get_write_buffer_size()
        # The loop's own clock counts whole milliseconds, so a burst of clients would tie.
        self._waiting_since = time.perf_counter()
        self._timer = self.loop.call_later(self._settings.client_timeout_seconds, self._time_out)

    def _restart_clock(self) -> None:
        self._timer.cancel()
        if self in self.connections:
            self._start_clock()

    def _time_out(self) -> None:
        sent = self._unsent - self.transport.get_write_buffer_size()
        if self._is_being_served or sent >= _LEAST_BYTES:
            self._start_clock()
        else:
            self._drop()

    def _make_room(self) -> None:
        """A process that has used up its open files could not even answer `/healthz`."""
        ours = (each for each in self.connections if isinstance(each, Connection))
        waiting = (each for each in ours if not each._is_being_served)
        min(waiting, key=lambda each: each._waiting_since)._drop()

    def _drop(self) -> None:
        self.connections.discard(self)
        # Closing would wait until the client had read what is left.
        self.transport.abort()
