import json
import logging

import pytest

from worker.jobs.causes import describe
from worker.process.logs import JsonFormatter

REVIEWS = ["Jane Doe sold me this.\nIt's awful!", "Rubbish"]


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (ValueError(f"cannot read {REVIEWS[0]}"), "ValueError: cannot read …!"),
        (ValueError("at jane doe sold, offset 3"), "ValueError: at …, offset 3"),
        (KeyError("Jane"), "KeyError: …"),
        (ValueError("got Rubbish instead"), "ValueError: got … instead"),
        (KeyError("input_ids"), "KeyError: 'input_ids'"),
        (RuntimeError("a\0b\ud800c"), "RuntimeError: a b c"),
        (MemoryError(), "MemoryError"),
    ],
)
def test_cause_keeps_the_error_and_drops_the_reviews_words(error, cause):
    found, traceback = describe(error, REVIEWS)
    assert found == cause
    assert traceback.endswith(cause)


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("redis://:secret@host/0 is down", "redis://:***@host/0 is down"),
        ("postgresql://me:se@cret@host/db", "postgresql://me:***@host/db"),
        ("host=db password=secret port=1", "host=db password=*** port=1"),
    ],
)
def test_logs_show_no_password(message, shown):
    line = JsonFormatter().format(logging.makeLogRecord({"msg": message, "levelname": "ERROR"}))
    assert json.loads(line)["message"] == shown
