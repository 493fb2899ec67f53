"""Workers log one JSON object a line, on standard error."""

import json
import logging
import sys
from datetime import UTC, datetime

from worker.jobs.causes import without_passwords

_FIELDS = ("product", "attempt", "cause", "seconds")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": record.process,
            "logger": record.name,
            "message": record.getMessage(),
            **{name: getattr(record, name, None) for name in _FIELDS},
            "traceback": self.formatException(record.exc_info) if record.exc_info else None,
        }
        return json.dumps(
            {
                name: without_passwords(value) if isinstance(value, str) else value
                for name, value in entry.items()
                if value is not None
            }
        )


def configure_logging() -> None:
    handler = logging.StreamHandler(sys.__stderr__)
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("worker").setLevel(logging.INFO)
