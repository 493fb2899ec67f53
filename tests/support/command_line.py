"""Run the `revsum` command in this process."""

import json
import signal
from dataclasses import dataclass

from revsum.cli.app import main


@dataclass(frozen=True)
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


def run_revsum(monkeypatch, capsys, *arguments):
    monkeypatch.setattr("sys.argv", ["revsum", *map(str, arguments)])
    handlers = {each: signal.getsignal(each) for each in (signal.SIGTERM, signal.SIGINT)}
    status = 0
    try:
        main()
    except SystemExit as stopped:
        status = stopped.code
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
    return Finished(status, *capsys.readouterr())
