"""Reviews through Celery workers, from the workers' start to the last product's rows."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack

from benchmarks.speed.reviews import Records
from revsum import Revsum, Treatment
from tests.support.servers import Redis

_POLL_SECONDS = 1


def seconds_with_workers(records: Records, profile: str, workers: int) -> float:
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        redis = Redis()
        stack.callback(redis.stop)
        url = f"sqlite:///{folder}/timed.db"
        revsum = stack.enter_context(Revsum(url, broker_url=redis.url))
        revsum.upgrade_database()
        settings = {"REVSUM_DATABASE_URL": url, "REVSUM_BROKER_URL": redis.url}
        started = time.perf_counter()
        revsum.ingest_records(records, treatment=Treatment(profile=profile))
        for _ in range(workers):
            worker = subprocess.Popen(
                [sys.executable, "-m", "revsum", "worker"],
                env=os.environ | settings,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            stack.enter_context(worker)
            stack.callback(worker.terminate)
        while (status := revsum.status()).due or status.running:
            problems = [each.problem for each in status.workers if each.problem]
            if status.failed or problems or worker.poll() is not None:
                raise SystemExit(f"The workers did not finish: {revsum.failed()} {problems}")
            time.sleep(_POLL_SECONDS)
        if status.failed:
            raise SystemExit(f"Some products failed: {revsum.failed()}")
        return time.perf_counter() - started
