import os
import subprocess
import sys
from pathlib import Path

import pytest

from producer.settings import BrokerSettings
from producer.wake import QUEUE, Waker
from revsum import InputError, Revsum
from tests.support.servers import free_port


def wake(url):
    Waker(BrokerSettings(broker_url=url).broker_url).wake(1)


@pytest.fixture
def anothers_celery(monkeypatch):
    for name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"):
        monkeypatch.setenv(f"CELERY_{name}", f"redis://127.0.0.1:{free_port()}/0")


def test_celerys_variables_do_not_divert_wake_ups(redis_server, anothers_celery):
    wake(redis_server.url)
    assert redis_server.client.llen(QUEUE) == 1


def test_celerys_variables_do_not_divert_the_worker(anothers_celery):
    ours = "redis://127.0.0.1:1/7"
    script = "from worker import app; print(app.conf.broker_read_url, app.conf.broker_write_url)"
    environment = {"REVSUM_BROKER_URL": ours, "PYTHONPATH": str(Path(__file__).parents[2])}
    shown = subprocess.check_output([sys.executable, "-c", script], env=os.environ | environment)
    assert shown.decode().split() == [ours, ours]


@pytest.mark.parametrize(
    "password", ["made/up", "12/made", "made?up", "12?made", "12#made", "[made"]
)
def test_a_password_that_breaks_the_url_is_refused_and_not_shown(password):
    with pytest.raises(InputError, match=r"REVSUM_BROKER_URL.*%2F") as raised:
        Revsum(broker_url=f"redis://:{password}@127.0.0.1:6379/0")
    assert "made" not in str(raised.value)


@pytest.mark.parametrize(
    "url", ["redis://", "redis://:a%2Fb@[::1]:1/2", "redis://:a@b@h", "redis://h/0;redis://i/0"]
)
def test_a_sound_url_is_kept(url):
    assert BrokerSettings(broker_url=url).broker_url == url


def test_a_certificate_is_verified_unless_the_url_says_not_to(redis_server, caplog):
    request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test"
    subprocess.run([*request.split(), "-addext", "subjectAltName=IP:127.0.0.1"], check=True)
    port = free_port()
    redis_server.stop()
    redis_server.start(
        *f"--tls-port {port} --tls-cert-file cert --tls-key-file key --tls-auth-clients no".split()
    )
    url = f"rediss://:made-up-secret@127.0.0.1:{port}/0"

    def is_woken(url):
        wake(url)
        return redis_server.client.delete(QUEUE) == 1

    assert not is_woken(url)
    assert "certificate verify failed" in caplog.text
    assert is_woken(f"{url}?ssl_ca_certs=cert")
    assert not is_woken(f"{url}?ssl_ca_certs=cert".replace("127.0.0.1", "localhost"))
    assert is_woken(f"{url}?ssl_cert_reqs=none")
