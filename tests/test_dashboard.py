"""The dashboard's queries and the alert rules, in a real Prometheus that scrapes busy nodes."""

import json
import math
import re
import signal
import sys
import time
from pathlib import Path
from urllib.parse import urlencode

import yaml

from tests.support.faults import get, soon
from tests.support.needs import need
from tests.support.processes import PATIENCE, Process, free_port
from tests.support.wire import concede

DEPLOY = Path(__file__).parent.parent / "deploy"
PANELS = json.loads((DEPLOY / "dashboard.json").read_text())["panels"]
QUERIES = [(one["title"], target["expr"]) for one in PANELS for target in one.get("targets", ())]


class Prometheus(Process):
    """deploy/prometheus.yml, with these nodes as its targets, and less patience."""

    def __init__(self, folder, *metrics_ports):
        self.port, self._began = free_port(), time.time()
        flags = {
            "config.file": folder / "prometheus.yml",
            "storage.tsdb.path": folder / "data",
            "web.listen-address": f"127.0.0.1:{self.port}",
            "scrape.discovery-reload-interval": "100ms",
        }
        super().__init__(folder, [need("prometheus"), *(f"--{k}={v}" for k, v in flags.items())])
        config = yaml.safe_load((DEPLOY / "prometheus.yml").read_text())
        config["global"] = {"scrape_interval": "500ms", "evaluation_interval": "1s"}
        config["rule_files"] = [str(DEPLOY / name) for name in config["rule_files"]]
        [job] = config["scrape_configs"]
        job["static_configs"] = [{"targets": [f"127.0.0.1:{port}" for port in metrics_ports]}]
        flags["config.file"].write_text(json.dumps(config))

    def is_up(self):
        try:
            return get(self.port, "/-/ready")[0] == 200
        except OSError:
            return False

    def api(self, path, **parameters):
        status, body = get(self.port, f"/api/v1/{path}?{urlencode(parameters)}")
        assert status == 200, body
        return json.loads(body)["data"]

    def drawn(self, query):
        """The points that Grafana would draw, with its variables filled in."""
        query = query.replace("$job", "cubematch").replace("$__rate_interval", "1m")
        span = {"start": self._began, "end": time.time(), "step": 0.25}
        found = self.api("query_range", query=query, **span)["result"]
        points = (float(value) for series in found for _, value in series["values"])
        return [point for point in points if math.isfinite(point)]


class Load(Process):
    def __init__(self, folder, node):
        sizes = "--tables", 10, "--think", 0.1, "--seconds", 3 * PATIENCE
        program = Path(sys.executable).with_name("cubematch")
        super().__init__(folder, [program, "load", "--server", node.url, *sizes])

    def is_up(self):
        return True


async def test_every_query_draws_a_fleet_under_load(own, start_node, table, connect):
    ports = free_port(), free_port()
    here, there = (start_node("--no-rate-limits", "--metrics-port", port) for port in ports)
    prometheus = own(Prometheus, *ports)
    await soon(lambda: 2 in prometheus.drawn("sum(up)"), "a first scrape, before any event")

    for absent in await table(here, there, turn_seconds=2):  # Its timer is left to a sweep.
        await absent.close()
    paired = [await connect(node) for node in (here, there)]
    for player in paired:
        await player.ask("queue")
    await concede(*paired)
    await paired[0].refusal("join", room="222222")
    await paired[0].ask("create_party", format="arena")
    load = own(Load, here)

    def blank():
        return [(title, query) for title, query in QUERIES if not prometheus.drawn(query)]

    try:
        await soon(lambda: not blank())
    finally:
        assert blank() == []
    stats = {one["title"]: one["targets"][0]["expr"] for one in PANELS if one["type"] == "stat"}

    def shows(wanted):
        return all(prometheus.drawn(stats[title])[-1] == n for title, n in wanted.items())

    await soon(lambda: shows({"Games live": 10, "Players online": 22}))
    await soon(lambda: shows({"Parties": 1, "Nodes ready": 2}))
    load.stop(signal.SIGINT)
    await soon(lambda: shows({"Games live": 0, "Players online": 2, "Nodes down": 0}))

    rules = [rule for group in prometheus.api("rules")["groups"] for rule in group["rules"]]
    assert {rule["health"] for rule in rules} == {"ok"}
    for rule in rules:
        for series in re.findall(r"\b(?:cubematch_|process_|up\b)\w*(?:\{.*?\})?", rule["query"]):
            assert prometheus.drawn(series), f"{rule['name']} reads {series}, which no node has"
