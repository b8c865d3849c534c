"""The fault tests at full size. It prints the tables of docs/explanation/reliability.md."""

import argparse
import math
import multiprocessing
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import msgspec
import uvloop

from tests.chaos import checker, floods, fuzz, timings
from tests.chaos.chaos import chaos, hurried_fleet
from tests.chaos.fleet import running
from tests.chaos.flooder import FLOODS
from tests.chaos.herd import herd
from tests.chaos.lawful_floods import FAR_AWAY
from tests.chaos.records import Verdict
from tests.chaos.social_floods import SUBSCRIBING
from tests.support.faults import EXIT_SECONDS

BACK_SECONDS = 2
FAR_SECONDS = 0.05
FLOOD_MEDIAN, FLOOD_P99, HARD_SECONDS = 2, 5, 1


class Size(NamedTuple):
    tables: int
    kills: int
    pushes: int
    chaos_seconds: int
    """A chaos run that is this slow stops short, and is judged as far as it got."""
    fuzz_seconds: int
    flood: dict
    herd: int
    rounds: int
    """Of each timing."""
    faults: str


_FULL_FLOOD = {"tables": 20, "seconds": 2, "rounds": 3}
_TRIAL_FLOOD = {"tables": 4, "seconds": 0.5, "rounds": 1, "size": 0.02}

FULL = Size(200, 250, 100_000, 2400, 600, _FULL_FLOOD, 10_000, 3, "tests/faults")
TRIAL = Size(20, 1, 1, 120, 5, _TRIAL_FLOOD, 100, 1, "tests/faults/test_joining.py")


class Row(NamedTuple):
    what: str
    figure: str
    held: bool = True


def run_chaos(folder, seed, size, cluster=False):
    goal = {"tables": size.tables, "kills": size.kills, "pushes": size.pushes}
    with hurried_fleet(folder, 3, cluster=cluster) as fleet:
        run, done = uvloop.run(chaos(fleet, seed=seed, seconds=size.chaos_seconds, **goal))
    (folder / "run.json").write_bytes(msgspec.json.encode(run))
    _say("checking the record")
    findings = checker.check(run)
    for verdict in Verdict:
        for finding in [one for one in findings if one.verdict == verdict][:5]:
            _say(finding)
    found, tables = Counter(finding.verdict for finding in findings), run.tables
    pushes = sum(table.final["ply"] for table in tables if table.final)
    kills = done["nodes killed"] + done["Redis killed"]
    kinds = [(t.paired, t.mode == "points", bool(t.rematch_of), bool(t.watcher)) for t in tables]
    formats = Counter(party.format for party in run.parties)
    timeouts = sum(checker.lost_on_time(table) is not None for table in tables)
    return [
        Row("games, pushes", f"{len(tables):,}, {pushes:,}", pushes >= size.pushes),
        Row(
            "games paired, for points, rematched, watched",
            ", ".join(f"{sum(kind):,}" for kind in zip(*kinds, strict=True)),
        ),
        Row(
            "parties in rounds, arenas, their games",
            f"{formats['rounds']:,}, {formats['arena']:,}, {sum(bool(t.party) for t in tables):,}",
        ),
        Row("kills", str(kills), kills >= size.kills),
        *(Row(what, f"{count:,}") for what, count in sorted(done.items())),
        Row("findings", str(len(findings)), not findings),
        *(Row(verdict, str(count), held=False) for verdict, count in found.items()),
        Row("lost on time to a stall of the players", f"{timeouts - found[Verdict.ROBBED]}"),
        _tracebacks(fleet),
    ]


def run_cluster(folder, seed, size):
    """A fail-over takes many times as long as a restart, so there are fewer kills."""
    fewer = size._replace(kills=math.ceil(size.kills / 5), pushes=math.ceil(size.pushes / 2))
    return run_chaos(folder, seed, fewer, cluster=True)


def run_faults(folder, seed, size):
    log, report = folder.with_suffix(".log"), folder.with_suffix(".xml")
    command = [sys.executable, "-m", "pytest", "-v", "--durations=10", f"--basetemp={folder}"]
    command += report_options(report)
    env = os.environ | {"CUBEMATCH_SOAK": "1", "CUBEMATCH_NO_SKIPS": "1"}
    with log.open("w") as output:
        failed = subprocess.call([*command, size.faults], env=env, stdout=output)
    if failed:
        _say(f"see {log}")
    summary = log.read_text().strip().rpartition("\n")[2].strip("= ")
    return [Row(f"`{size.faults}` at full size", summary, not failed), *times_in(report)]


def report_options(report):
    """For pytest. Only the older format of its report has a place for what a test records."""
    return [f"--junit-xml={report}", "--override-ini=junit_family=xunit1"]


def times_in(report):
    """A row for each block that a fault test timed with `timed_for_soak`."""
    rows = []
    for timing in ElementTree.parse(report).iter("property"):
        seconds, limit = map(float, timing.attrib["value"].split())
        rows.append(Row(timing.attrib["name"], f"{seconds:.2f} s", seconds <= limit))
    return rows


def run_fuzz(folder, seed, size):
    with fuzz.target(folder) as fleet:
        outcomes = uvloop.run(fuzz.fuzz(fleet.nodes[0], seed=seed, seconds=size.fuzz_seconds))
    sent = Counter()
    for (kind, _), count in outcomes.items():
        sent[kind if kind in ("bytes", "frames") else "requests"] += count
    return [
        *(Row(f"inputs of {kind}", f"{count:,}") for kind, count in sorted(sent.items())),
        _tracebacks(fleet),
    ]


def run_handover(folder, seed, size):
    rows = []
    with running(folder, 2, "--no-rate-limits") as fleet:
        for name, how in timings.LOSSES.items():
            runs = [
                uvloop.run(timings.handover(fleet, how, tables=size.tables // 4, seed=seed))
                for _ in range(size.rounds)
            ]
            back = [seconds for run in runs for seconds in run.back]
            rows.append(_times(f"back in the game after {name}", back, BACK_SECONDS))
            if exits := [run.exit for run in runs if run.exit]:
                rows.append(_times(f"exit after {name}", exits, EXIT_SECONDS))
    return [*rows, _tracebacks(fleet)]


def run_flood(folder, seed, size):
    for number, kind in enumerate(FLOODS):
        needs = {"far": kind == FAR_AWAY, "notifies": kind == SUBSCRIBING}
        with floods.fleet_of_two(folder / str(number), **needs) as (fleet, proxy):
            proxy.reply_delay = FAR_SECONDS
            harm = uvloop.run(floods.flood(fleet.nodes[0], kind, **size.flood))
        yield _harm(kind, harm, bugs=bool(fleet.tracebacks()))


def run_herd(folder, seed, size):
    with floods.fleet_of_two(folder, far=True) as (fleet, proxy):
        outcome = uvloop.run(herd(fleet, proxy, players=size.herd, delay=FAR_SECONDS))
    return [
        Row(f"{size.herd:,} players are all back on one node", f"{outcome.seconds:.0f} s"),
        Row("sent away once seated", str(outcome.sent_away), not outcome.sent_away),
        _tracebacks(fleet),
    ]


def _harm(kind, harm, bugs):
    calm, flooded = (
        statistics.quantiles([1000 * seconds for seconds in spells], n=100)
        for spells in (harm.calm, harm.flooded)
    )
    figures, held = [], not (bugs or harm.closed) and all(harm.ready)
    for name, at, most in (("median", 49, FLOOD_MEDIAN), ("p99", 98, FLOOD_P99)):
        ratio = flooded[at] / calm[at]
        figures.append(f"{name} × {ratio:.1f} ({calm[at]:.1f} → {flooded[at]:.1f} ms)")
        held = held and ratio <= most
    bot = max(harm.bot, default=0)
    figures.append(f"`hard` {bot:.2f} s, {harm.closed} closed, {harm.ready.count(False)} not ready")
    return Row(f"a push, beside {kind}", ", ".join(figures), held and bot <= HARD_SECONDS)


PARTS = {
    "handover": run_handover,
    "flood": run_flood,
    "herd": run_herd,
    "chaos": run_chaos,
    "cluster": run_cluster,
    "faults": run_faults,
    "fuzz": run_fuzz,
}


def _times(what, seconds, limit):
    figure = f"median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s"
    return Row(what, figure, max(seconds) <= limit)


def _tracebacks(fleet):
    count = len(fleet.tracebacks())
    return Row("tracebacks", str(count), not count)


def _say(message):
    print(time.strftime("%X"), message, file=sys.stderr, flush=True)


def _run_part(name, *, folder, seed, size):
    """Print a part's rows as they come, and say whether they all held."""
    _say(f"{name}...")
    try:
        held = [_print(name, row) for row in PARTS[name](folder / name, seed, size)]
    except Exception:
        traceback.print_exc()
        return _print(name, Row("stopped early", "see above", held=False))
    return all(held)


def _print(part, row):
    print(f"| {part} | {row.what} | {row.figure}{'' if row.held else ' **FAILED**'} |", flush=True)
    return row.held


def soak(names, run_part):
    """The timings have the machine to themselves. The fuzzer gets what the other parts leave."""
    print("| Part | What | Figure |\n|---|---|---|", flush=True)
    held = [run_part(name) for name in ("handover", "flood", "herd") if name in names]
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, initializer=os.nice, initargs=(10,)) as beside:
        fuzzing = [beside.submit(run_part, "fuzz")] if "fuzz" in names else []
        held += [run_part(name) for name in ("chaos", "cluster", "faults") if name in names]
        return all(held + [future.result() for future in fuzzing])


def main():
    parser = argparse.ArgumentParser(prog="./run soak", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--trial", action="store_true", help="a tiny run, to try the soak itself")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part {unknown.pop()!r}: choose from {', '.join(PARTS)}")
    if not shutil.which("redis-server"):
        parser.error("the soak needs `redis-server` on PATH: install Redis 7 or later")

    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 24_000), most_files))
    folder = Path(tempfile.mkdtemp(prefix="cubematch-soak-"))
    print(f"Logs and records are in {folder}, which is kept if a part fails.", file=sys.stderr)
    size = TRIAL if options.trial else FULL
    run_part = partial(_run_part, folder=folder, seed=options.seed, size=size)
    if not soak(options.parts or PARTS, run_part):
        sys.exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
