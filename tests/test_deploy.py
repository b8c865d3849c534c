"""The Compose file, its Caddyfile in front of real nodes, and the operator's page."""

import inspect
import json
import re
import socket
import subprocess
import sys
from ipaddress import ip_address, ip_network
from pathlib import Path

import pytest
import typer

from cubematch_client import Client
from cubematch_server import cli
from cubematch_server.settings import Settings
from tests.support.faults import get
from tests.support.games import scripted
from tests.support.needs import need
from tests.support.processes import Process, clean_environment, eventually, free_port
from tests.support.wire import play

ROOT = Path(__file__).parent.parent
CADDYFILE = ROOT / "deploy" / "Caddyfile"
PAGE = (ROOT / "docs/reference/server.md").read_text(encoding="utf-8")


def printed(*command, **env):
    """The JSON that a command prints, with no complaint beside it."""
    ended = subprocess.run(
        command, env=clean_environment(**env), capture_output=True, text=True, timeout=60
    )
    assert (ended.returncode, ended.stderr) == (0, "")
    return json.loads(ended.stdout)


def compose(**env):
    file = ROOT / "docker-compose.yml"
    return printed(need("docker-compose"), "-f", file, "config", "--format", "json", **env)


def published(project):
    return {
        (name, port.get("host_ip"), port["published"], port["target"])
        for name, service in project["services"].items()
        for port in service.get("ports", [])
    }


def adapted(project):
    """The web server that Caddy would make of the Caddyfile, with the variables of Compose."""
    env = project["services"]["caddy"]["environment"]
    config = printed(need("caddy"), "adapt", "--config", CADDYFILE, **env)
    [server] = config["apps"]["http"]["servers"].values()
    return server


class Caddy(Process):
    def __init__(self, folder, *nodes):
        self.port = free_port()
        self.ws = f"ws://127.0.0.1:{self.port}/ws"
        env = {
            "CUBEMATCH_SITE": f":{self.port}",
            "CUBEMATCH_BIND": "127.0.0.1",
            "CUBEMATCH_NODES": " ".join(f"127.0.0.1:{node.port}" for node in nodes),
            "XDG_CONFIG_HOME": str(folder),
            "XDG_DATA_HOME": str(folder),
        }
        super().__init__(folder, [need("caddy"), "run", "--config", CADDYFILE], env)

    def is_up(self):
        try:
            return get(self.port, "/readyz")[0] == 200
        except OSError:
            return False


def test_compose_opens_only_caddy_and_only_to_this_machine():
    project = compose()
    assert set(project["services"]) == {"caddy", "node1", "node2", "redis"}
    assert all(service["healthcheck"]["test"] for service in project["services"].values())
    assert published(project) == {("caddy", "127.0.0.1", "8765", 8765)}
    assert "--appendonly yes --appendfsync always" in " ".join(
        project["services"]["redis"]["command"]
    )
    server = adapted(project)
    assert server["listen"] == ["0.0.0.0:8765"]
    assert re.findall(r'"dial": "(.*?)"', json.dumps(server)) == ["node1:8765", "node2:8765"]


def test_a_domain_brings_https():
    project = compose(CUBEMATCH_DOMAIN="play.example.org")
    assert published(project) == {("caddy", None, "80", 80), ("caddy", None, "443", 443)}
    server = adapted(project)
    assert server["listen"] == ["0.0.0.0:443"]
    assert server["routes"][0]["match"] == [{"host": ["play.example.org"]}]


def test_the_nodes_trust_an_address_that_only_caddy_can_have():
    project = compose(CUBEMATCH_SUBNET="10.9.8")
    caddy = project["services"]["caddy"]["networks"]["default"]["ipv4_address"]
    [network] = project["networks"]["default"]["ipam"]["config"]
    assert ip_address(caddy) in ip_network(network["subnet"])
    assert ip_address(caddy) not in ip_network(network["ip_range"])
    for node in ("node1", "node2"):
        assert project["services"][node]["environment"]["CUBEMATCH_TRUSTED_PROXY"] == caddy


def test_players_on_ipv6_reach_caddy_with_their_own_addresses():
    project = compose(CUBEMATCH_DOMAIN="play.example.org")
    networks = project["networks"]
    # Docker publishes a container's ports through the first of its networks, by name.
    outer = networks[min(project["services"]["caddy"]["networks"])]
    [pool] = outer["ipam"]["config"]
    assert outer["enable_ipv6"]
    assert ip_network(pool["subnet"]).subnet_of(ip_network("fd00::/8"))
    for node in ("node1", "node2"):
        [inner] = project["services"][node]["networks"]
        assert not networks[inner].get("enable_ipv6")
    assert not compose(CUBEMATCH_IPV6="false")["networks"]["clients"].get("enable_ipv6")


def test_caddy_gives_up_on_a_frozen_node_before_a_client_does():
    [route] = adapted(compose())["routes"]
    check = route["handle"][0]["health_checks"]["active"]
    patience = inspect.signature(Client).parameters["patience"].default
    assert (check["interval"] + check["timeout"]) / 1e9 <= patience


def test_a_nodes_health_check_follows_its_store(start_node, redis):
    *_, script = compose()["services"]["node1"]["healthcheck"]["test"]
    env = clean_environment(CUBEMATCH_PORT=str(start_node().port))

    def check():
        return subprocess.run([sys.executable, "-c", script], env=env).returncode

    eventually(lambda: check() == 0)
    redis.kill()
    eventually(lambda: check() == 1)


async def test_a_game_through_caddy_outlives_its_node(own, start_node, table, connect):
    first, second = start_node(), start_node()
    second.kill()  # So that the game is sure to begin on the first.
    caddy = own(Caddy, first, second)
    setup, moves = scripted("match")
    first.next_deal(setup)
    before = await table(caddy)
    await play(before, moves[:2])

    second.start()
    first.kill()

    host, guest = after = [await connect(caddy, token=wire.token) for wire in before]
    for wire in after:
        await wire.insist("join", room=before[0].room)
    assert host.view["board"] == before[0].view["board"]
    await play(after, moves[2:], start=2)
    await host.ask("match", room=host.room)
    assert (await guest.until(phase="over"))["result"]["winner"] == 0


async def test_the_limits_see_each_players_own_address(own, start_node, connect):
    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("needs 127.0.0.2 and 127.0.0.3 as loopback addresses")
    nodes = [start_node("--trusted-proxy", "127.0.0.1", guests_per_hour=1) for _ in range(2)]
    caddy = own(Caddy, *nodes)

    async def admitted(address, claimed):
        options = {"local_addr": (address, 0), "additional_headers": {"X-Forwarded-For": claimed}}
        wire = await connect(caddy, hello=False, options=options)
        return (await wire.insist("hello", protocols=[1])).get("code") != "rate_limited"

    # Each node allows an address one guest, whoever it claims to be.
    assert sum([await admitted("127.0.0.2", f"127.0.1.{n}") for n in range(6)]) in (1, 2)
    assert await admitted("127.0.0.3", "127.0.0.2")


def test_caddy_serves_the_game_but_no_metrics(own, start_node):
    ports = free_port(), free_port()
    caddy = own(Caddy, *(start_node("--metrics-port", port) for port in ports))
    assert "Cubematch" in get(caddy.port, "/")[1]
    assert "cubematch_connections" in get(ports[0], "/metrics")[1]
    assert get(caddy.port, "/metrics")[0] == 404
    assert "admin endpoint disabled" in caddy.output


def test_caddy_logs_no_players_address_when_a_request_fails(own, start_node):
    caddy = own(Caddy, node := start_node())
    node.kill()
    assert get(caddy.port, "/")[0] in (502, 503)
    caddy.stop()
    assert "remote_ip" not in caddy.output


def test_the_page_gives_every_setting_with_its_default():
    units = {"": 1, "s": 1, "day": 86_400}
    rows = re.findall(r"^\| `(CUBEMATCH_\w+)` \| ([\d,.]+) ?(\w*?)(?:(?<=\w)s)? \|", PAGE, re.M)
    stated = {variable: float(n.replace(",", "")) * units[unit] for variable, n, unit in rows}
    assert stated == {
        variable: getattr(Settings(), name)
        for name, variable in Settings.variables().items()
        if not variable.startswith("CUBEMATCH_INTERNAL_")
    }


def test_the_page_gives_every_flag():
    flags = {flag for option in typer.main.get_command(cli.app).params for flag in option.opts}
    assert set(re.findall(r"^\| `(--[\w-]+)", PAGE, re.M)) == flags


def test_the_monitoring_page_gives_every_metric_with_its_type(start_node):
    start_node("--metrics-port", port := free_port())
    scraped = get(port, "/metrics")[1]
    served = re.findall(r"^# TYPE (cubematch_(?!internal_)\w+) (\w+)", scraped, re.M)
    page = (ROOT / "docs/reference/monitoring.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `(cubematch_\w+)` \| (\w+)", page, re.M)) == set(served)
