"""deploy/nginx.conf in front of real nodes: TLS, a sub-path, and the page in Chromium."""

import io
import json
import re
import socket
import ssl
import subprocess
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path

import pytest
from PIL import Image
from playwright.async_api import expect

from cubematch_client import Client
from tests.browser.pages import accept, in_browser, invite, play, scan, shared_link, tap, token_of
from tests.support.faults import soon
from tests.support.games import scripted
from tests.support.needs import need
from tests.support.processes import PATIENCE, Process, eventually, free_port

CONFIG = Path(__file__).parents[2] / "deploy" / "nginx.conf"

_AROUND = """
daemon off; master_process off; pid nginx.pid; error_log error.log;
events {}
http {
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    include cubematch.conf;
}
"""
"""In place of the system's nginx.conf."""


class Nginx(Process):
    """The file as shipped, but for its ports, its nodes and the folders of its files."""

    def __init__(self, folder, *nodes):
        super().__init__(folder, [need("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        self.port, self.plain_port = free_port(), free_port()
        self.url = f"https://127.0.0.1:{self.port}/cubematch/"
        self.ws = f"wss://127.0.0.1:{self.port}/cubematch/ws"
        self.certificate = _self_signed(folder)
        self.tls = ssl.create_default_context(cafile=self.certificate)
        config = CONFIG.read_text()
        for shipped, ours in {
            r"listen \[::\].*": "",
            "listen 80": f"listen 127.0.0.1:{self.plain_port}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            r"server 127.0.0.1:8765(.*)": "".join(rf"server 127.0.0.1:{n.port}\1" for n in nodes),
            "/etc/letsencrypt/live/example.org|/var/log/nginx": str(folder),
        }.items():
            config, count = re.subn(shipped, ours, config)
            assert count, shipped
        assert all(one.startswith("127.0.0.1:") for one in re.findall(r"listen (.*)", config))
        (folder / "cubematch.conf").write_text(config)
        (folder / "nginx.conf").write_text(_AROUND)

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def get(self, path, source="127.0.0.1"):
        options = {"context": self.tls, "source_address": (source, 0), "timeout": PATIENCE}
        return _get(HTTPSConnection("127.0.0.1", self.port, **options), path)

    @property
    def logs(self):
        return "".join(log.read_text() for log in self.folder.glob("*.log"))


def _self_signed(folder):
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    words = [need("openssl"), *request.split(), *files.split()]
    subprocess.run(words, cwd=folder, check=True, capture_output=True)
    return folder / "fullchain.pem"


def _get(connection, path):
    with closing(connection):
        connection.request("GET", path)
        return connection.getresponse()


@pytest.fixture
def behind_nginx(start_node):
    """Start a node that trusts the proxy, as the systemd unit does."""
    return lambda **settings: start_node("--trusted-proxy", "127.0.0.1", **settings)


@in_browser
async def test_two_pages_play_by_an_invitation_and_no_log_has_a_secret(
    own, behind_nginx, open_page
):
    node = behind_nginx()
    nginx, (setup, moves) = own(Nginx, node), scripted("match")
    node.next_deal(setup)

    def visit(link):
        assert link.startswith(nginx.url.rstrip("/"))
        return open_page(link, ignore_https_errors=True)

    host = await visit(nginx.url.rstrip("/"))
    link = await invite(host)
    shot = Image.open(io.BytesIO(await host.screenshot()))
    assert scan(shot) == [link] == [f"{nginx.url}#{link[-6:]}"]
    guest = await accept(await visit(link))
    await play((host, guest), moves)
    await tap(host, "MATCH!", "Replay", "Link")
    replay = await shared_link(host)
    await expect((await visit(replay)).get_by_role("button", name="Save")).to_be_visible()

    screen = await visit(nginx.url)
    await tap(screen, "Party", "Open the big screen")
    await expect(screen.locator("#door-code")).to_contain_text(re.compile(r"\w"))
    [door] = scan(Image.open(io.BytesIO(await screen.locator("#door-qr").screenshot())))
    await expect((await visit(door)).locator("#join-party")).to_be_visible()

    logged = [json.loads(line) for line in (nginx.folder / "cubematch.log").open()]
    assert {entry["status"] for entry in logged} <= {101, 200, 301, 304}
    assert all(entry["path"].startswith("/cubematch") for entry in logged)
    secrets = await token_of(host), await token_of(guest), link[-6:]
    secrets += replay.partition("=")[2], door.partition("=")[2]
    await host.close()
    eventually(lambda: '"status":101' in nginx.logs, "a closed WebSocket's line")
    assert [secret for secret in secrets if secret in nginx.logs + node.output] == []


async def test_a_game_through_nginx_outlives_its_node(own, behind_nginx, connect, monkeypatch):
    first, second = behind_nginx(), behind_nginx()
    second.kill()  # So that the game is sure to begin on the first.
    nginx, (setup, moves) = own(Nginx, first, second), scripted("match")
    first.next_deal(setup)
    monkeypatch.setenv("SSL_CERT_FILE", str(nginx.certificate))
    async with Client(nginx.url, patience=PATIENCE) as client:
        room = await client.create(starter="host")
        guest = await connect(nginx, options={"ssl": nginx.tls})
        await guest.ask("join", room=room.code)
        await room.until(lambda view: view.phase == "opening")

        second.start()
        first.kill()

        await room.push(*moves[0])
        await soon(lambda: nginx.get("/cubematch/readyz").status == 200)
        guest = await connect(nginx, options={"ssl": nginx.tls}, token=guest.token)
        await guest.insist("join", room=room.code)
        assert guest.view["ply"] == 1
        await guest.push(*moves[1])
        await room.until(lambda view: view.ply == 2)


async def test_the_limits_see_each_players_own_address_and_the_logs_do_not(
    own, behind_nginx, connect
):
    node = behind_nginx(guests_per_hour=1)
    nginx = own(Nginx, node)

    async def admitted(address, claimed):
        options = {"local_addr": (address, 0), "additional_headers": {"X-Forwarded-For": claimed}}
        guest = await connect(nginx, hello=False, options=options | {"ssl": nginx.tls})
        answer = await guest.insist("hello", protocols=[1])
        await guest.close()
        return answer.get("code") != "rate_limited"

    assert await admitted("127.0.0.2", "127.0.1.1")
    assert not await admitted("127.0.0.2", "127.0.1.2")
    assert await admitted("127.0.0.3", "127.0.0.2")

    assert nginx.get("/cubematch/metrics?token=SECRET", "127.0.0.2").status == 404
    assert nginx.get("/elsewhere", "127.0.0.2").status == 404
    plain = _get(HTTPConnection("127.0.0.1", nginx.plain_port, timeout=PATIENCE), "/cubematch/")
    assert plain.headers["Location"] == "https://127.0.0.1/cubematch/"
    node.kill()
    assert nginx.get("/cubematch/", "127.0.0.2").status == 502
    eventually(lambda: '"status":502' in nginx.logs)
    assert not re.search(r"127\.0\.0\.[23]|SECRET", nginx.logs + node.output)
