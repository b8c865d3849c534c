"""deploy/alerts.yml, on series that are made up, as `promtool test rules` judges it."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support.needs import need

ALERTS = Path(__file__).parent.parent / "deploy" / "alerts.yml"
RULES = [rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]]


def each_minute(count):
    return f"0+{count}x30"


def steady(value):
    return f"{value}x30"


def histogram(name, bound, *, within, beyond):
    """So many a minute are within the bound, and so many take ten times as long."""
    counts = {bound: within, 10 * bound: within + beyond, "+Inf": within + beyond}
    return {f'{name}_bucket le="{le}"': each_minute(count) for le, count in counts.items()}


BUSY = {
    "up": steady(1),
    "process_start_time_seconds": "1x20 2x9",  # One upgrade.
    "ready": "1x28 0 0",  # It is stopping.
    "connections": steady(700),
    "connections_limit": steady(1000),
    **histogram("event_loop_lag_seconds", 0.1, within=230, beyond=10),
    **histogram("commit_seconds", 0.1, within=950, beyond=50),
    **histogram("overdue_seconds", 10, within=19, beyond=1),
    'refusals_total code="unavailable"': "0x28 900 900",  # One fail-over.
    'refusals_total code="stale_ply"': each_minute(100),
    'shed_total work="request"': each_minute(20),
    'shed_total work="flood"': each_minute(1000),
    'failed_jobs_total cause="unavailable"': each_minute(5),
    'failed_jobs_total cause="bug"': steady(3),  # Long ago.
    "players_queued": steady(20),
    "queue_wait_seconds_count": each_minute(10),
    'endings_total reason="match"': each_minute(10),
    'endings_total reason="timeout"': each_minute(5),
    'notifications_total outcome="sent"': each_minute(10),
    'notifications_total outcome="failed"': each_minute(2),
}
"""Half an hour of a node that is well, though near every limit. A series is a name and a label."""

QUIET = {
    "players_queued": steady(1),
    "queue_wait_seconds_count": steady(0),
    'endings_total reason="match"': steady(0),
    'endings_total reason="timeout"': "0x20 3x9",
    'notifications_total outcome="sent"': steady(0),
    'notifications_total outcome="failed"': "0x5 2x24",
    **histogram("overdue_seconds", 10, within=0, beyond=0),
}
"""In a home, one bad event is all of them."""

TROUBLES = {
    "NodeDown": {"up": "1x20 0x9", "ready": "1x20 stale"},
    "NodeNotReady": {"ready": "1x20 0x9"},
    "NodeRestarting": {"process_start_time_seconds": "1x25 2 3 4 5 6"},
    "NodeOverloaded": histogram("event_loop_lag_seconds", 0.1, within=100, beyond=50),
    "NodeNearlyFull": {"connections": steady(900)},
    "ChangesRefused": {'refusals_total code="unavailable"': each_minute(3)},
    "SlowStore": histogram("commit_seconds", 0.1, within=500, beyond=500),
    "SheddingWork": {'shed_total work="request"': each_minute(200)},
    "WorkOverdue": histogram("overdue_seconds", 10, within=10, beyond=90),
    "JobCrashed": {'failed_jobs_total cause="bug"': "0x25 1x4"},
    "GamesLostOnTime": {'endings_total reason="timeout"': each_minute(50)},
    "NotificationsFailing": {'notifications_total outcome="refused"': each_minute(30)},
}
"""What one node of two shows, for each alert."""

WELL = {"ready": steady(1)}
UNPAIRED = {"queue_wait_seconds_count": steady(7)}

CASES = {
    "a busy fleet": ([{}, WELL], []),
    "a quiet home": ([QUIET | WELL], []),
    **{alert: ([series, WELL], [alert]) for alert, series in TROUBLES.items()},
    "a queue that is long only in sum": ([UNPAIRED, UNPAIRED | WELL], ["QueueStuck"]),
    "one node makes every pairing": ([UNPAIRED, WELL], []),
    "the only node is cut off": ([TROUBLES["NodeNotReady"]], ["Down", "NodeNotReady"]),
    "nothing is scraped": ([], ["Down"]),
}


def selector(series, node):
    name, *label = series.split()
    name = name if name == "up" or name.startswith("process_") else f"cubematch_{name}"
    labels = ",".join(['job="cubematch"', f'instance="node{node}"', *label])
    return f"{name}{{{labels}}}"


@pytest.mark.parametrize(("nodes", "alerts"), CASES.values(), ids=CASES)
def test_just_these_alerts_fire(tmp_path, nodes, alerts):
    case = {
        "interval": "1m",
        "input_series": [
            {"series": selector(series, node), "values": values}
            for node, own in enumerate(nodes)
            for series, values in (BUSY | own).items()
        ],
        "promql_expr_test": [
            {
                "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
                "eval_time": "30m",
                "exp_samples": [
                    {"labels": f'{{alertname="Cubematch{alert}"}}', "value": 1} for alert in alerts
                ],
            }
        ],
    }
    (file := tmp_path / "case.yml").write_text(
        json.dumps({"rule_files": [str(ALERTS)], "tests": [case]})
    )
    subprocess.run([need("promtool"), "test", "rules", file], check=True, timeout=60)


def test_every_alert_has_a_case_and_says_what_to_do():
    tested = {f"Cubematch{alert}" for _, alerts in CASES.values() for alert in alerts}
    assert {rule["alert"] for rule in RULES} == tested
    for rule in RULES:
        assert rule["annotations"].keys() == {"summary", "action"}
        assert rule["labels"]["severity"] in ("warning", "critical")
