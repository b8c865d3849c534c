"""Passwords, ACL users and TLS work, and no secret reaches a log."""

import subprocess
from urllib.parse import quote

import pytest
import redis as redis_py

from tests.support.faults import SETUP, finish, push_of, soon
from tests.support.needs import need
from tests.support.processes import Redis, free_port
from tests.support.sentinels import Sentinel

PASSWORD = "open/se@same#42"
QUOTED = quote(PASSWORD, safe="")
RIGHTS = ("~cm:*", "&cm:*", "+@all", "-@dangerous")


def assert_discreet(text, *wires):
    secrets = ["same", SETUP.salt]
    for wire in wires:
        secrets += [wire.token.partition(".")[2], wire.view["watch_key"]]
    assert [secret for secret in secrets if secret in text] == []


@pytest.fixture
def refusal(patient_on):
    """What a node says when it won't start on this URL."""

    def start(url):
        with pytest.raises(AssertionError, match="cubematch-server: ") as failure:
            patient_on(url)
        return str(failure.value)

    return start


@pytest.mark.parametrize("user", ["", "games"], ids=["password", "ACL user"])
async def test_a_password_works_and_is_not_logged_when_it_stops_working(
    redis, patient_on, table, user
):
    def set_password(password):
        redis.client.execute_command(
            "ACL SETUSER", user or "default", "reset", "on", f">{password}", *RIGHTS
        )

    redis.client.execute_command("ACL SETUSER", "admin", "on", ">admin", "+@all")
    redis.client = redis_py.Redis(port=redis.port, username="admin", password="admin", protocol=2)
    set_password(PASSWORD)
    nodes = [patient_on(f"redis://{user}:{QUOTED}@127.0.0.1:{redis.port}/3") for _ in range(2)]
    host, guest = await table(*nodes, setup=SETUP)

    set_password("another")
    redis.client.client_kill_filter(user=user or "default")
    await soon(lambda: all("invalid username-password" in node.output for node in nodes))
    assert await host.refusal("push", **push_of(host, 0)) == "unavailable"
    set_password(PASSWORD)

    await finish(host, guest, 0)
    for node in nodes:
        assert node.stop() == 0
        assert_discreet(node.output, host, guest)


def test_a_redis_that_quotes_the_password_back_is_not_quoted(own, refusal):
    redis = own(Redis, "--rename-command", "AUTH", "")
    said = refusal(f"redis://:{QUOTED}@127.0.0.1:{redis.port}")
    assert "unknown command 'AUTH'" in said
    assert_discreet(said)


def test_a_user_with_no_right_to_channels_is_told_so_at_start(redis, refusal):
    redis.client.execute_command(
        "ACL SETUSER", "games", "on", f">{PASSWORD}", *RIGHTS, "resetchannels"
    )
    said = refusal(f"redis://games:{QUOTED}@127.0.0.1:{redis.port}")
    assert "SUBSCRIBE" in said
    assert_discreet(said)


@pytest.fixture
def certified(tmp_path):
    """A key, and a certificate for 127.0.0.1 that it has signed."""
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(
        [need("openssl"), *request.split(), "-keyout", key, "-out", certificate],
        check=True,
        capture_output=True,
    )
    return key, certificate


async def test_tls_works_and_checks_the_certificate(own, patient_on, table, refusal, certified):
    (key, certificate), port = certified, free_port()
    redis = own(
        Redis,
        *("--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key),
        *("--tls-auth-clients", "no", "--requirepass", PASSWORD),
    )
    url = f"rediss://:{QUOTED}@127.0.0.1:{port}"
    said = refusal(url)
    assert "certificate verify failed" in said

    nodes = [patient_on(f"{url}?ssl_ca_certs={certificate}") for _ in range(2)]
    host, guest = await table(*nodes, setup=SETUP)
    redis.stop()
    redis.start()

    await finish(host, guest, 0)
    assert_discreet(said + nodes[0].output + nodes[1].output, host, guest)


async def test_sentinels_have_tls_and_a_password_of_their_own(
    own, patient_on, table, refusal, certified
):
    (key, certificate), port, sentinel_port = certified, free_port(), free_port()
    tls = (f"tls-cert-file {certificate}", f"tls-key-file {key}", "tls-auth-clients no")
    redis = own(
        Redis,
        *(word for line in (*tls, f"tls-port {port}") for word in f"--{line}".split()),
        *("--requirepass", PASSWORD),
    )
    own(
        Sentinel,
        *(*tls, f"tls-port {sentinel_port}", "tls-replication yes"),
        f"tls-ca-cert-file {certificate}",
        f"sentinel monitor games 127.0.0.1 {port} 1",
        f'sentinel auth-pass games "{PASSWORD}"',
        password="not the same",
    )
    url = (
        f"rediss+sentinel://:{QUOTED}@127.0.0.1:{free_port()},127.0.0.1:{sentinel_port}/games/3"
        f"?ssl_ca_certs={certificate}&sentinel_password="
    )
    said = refusal(url + QUOTED)
    assert "invalid username-password" in said

    node = patient_on(url + quote("not the same"))
    host, guest = await table(node, setup=SETUP)

    await finish(host, guest, 0)
    with redis_py.Redis(port=redis.port, db=3, password=PASSWORD, protocol=2) as client:
        assert client.keys("*:room:*")
    assert_discreet(said + node.output, host, guest)
