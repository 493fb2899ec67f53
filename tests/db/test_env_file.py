from pathlib import Path

import pytest

from db.settings import DatabaseSettings
from tests.support.command_line import run_revsum

OURS = b"REVSUM_DATABASE_URL=sqlite:///ours.db\n"


@pytest.mark.parametrize(
    "content",
    [
        b"# caf\xe9\nSHOP=caf\xe9\n" + OURS,
        b'SHOP="never closed\n' + OURS,
        b"\xef\xbb\xbf" + OURS.replace(b"\n", b"\r\n"),
        b'KEY="two\nlines"\nNAME=ours\nexport revsum_database_url="sqlite:///${NAME}.db"\n',
        OURS + b"REVSUM_DATABASE_SCHEMA=\n",
    ],
)
def test_other_programs_lines_do_no_harm(content):
    Path(".env").write_bytes(content)
    assert DatabaseSettings().database_url == "sqlite:///ours.db"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'A=1\n\nSHOP="open\n' + OURS + b'OTHER="made-up-secret"\n', "line 3"),
        (b"SHOP='open\n" + OURS + b"OTHER=closed'\n", "line 1"),
        (b'REVSUM_DATABASE_URL="sqlite:///made-up-secret.db\n', "REVSUM_DATABASE_URL cannot be"),
        (b"REVSUM_DATABASE_URL=sqlite:///caf\xe9.db\n", "REVSUM_DATABASE_URL is not UTF-8"),
        (OURS.decode().encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_setting_that_cannot_be_read_stops_the_command(monkeypatch, capsys, content, cause):
    Path(".env").write_bytes(content)
    finished = run_revsum(monkeypatch, capsys, "status")
    assert finished.status == 1
    assert cause in finished.err
    assert "secret" not in finished.err
    assert list(Path().glob("*.db")) == []


def test_a_variable_beats_the_file_and_a_flag_beats_both(monkeypatch):
    Path(".env").write_bytes(OURS)
    monkeypatch.setenv("REVSUM_DATABASE_URL", "variable")
    assert DatabaseSettings().database_url == "variable"
    assert DatabaseSettings(database_url="flag").database_url == "flag"


def test_a_folder_of_that_name_is_ignored():
    Path(".env").mkdir()
    assert DatabaseSettings().database_url == "sqlite:///revsum.db"
