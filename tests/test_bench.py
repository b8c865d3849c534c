"""The benchmark's harness, briefly and against our own server. No figure here is a timing."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.needs import need
from tests.support.processes import clean_environment
from tests.support.released import released

ROOT = Path(__file__).parent.parent
BRIEF = ["--rounds", "1", "--length", "0.05", "--size", "0.02"]


@pytest.fixture
def scratch():
    """A socket's path must be shorter than those under `tmp_path`."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.fixture
def project(tmp_path):
    """A copy of the benchmark and its page, with no peers and no history."""
    shutil.copytree(
        ROOT / "bench", tmp_path / "bench", ignore=shutil.ignore_patterns("node_modules")
    )
    return tmp_path


@pytest.fixture
def page(project):
    return Path(shutil.copy(ROOT / "docs/explanation/performance.md", project))


@pytest.fixture
def history():
    """The environment that lends the copy this checkout's commits."""
    released("0.1.0")
    found = subprocess.run(
        [need("git"), "-C", ROOT, "rev-parse", "--absolute-git-dir"], capture_output=True, text=True
    )
    assert found.returncode == 0, found.stderr
    return {"GIT_DIR": found.stdout.strip()}


@pytest.fixture
def bench(project, scratch):
    """Run the copy with these words. Keywords go into its environment."""
    for program in ("redis-server", "taskset", "setpriv"):
        need(program)

    def run(*words, **env):
        env |= {"GIT_CEILING_DIRECTORIES": str(project.parent), "TMPDIR": str(scratch)}
        return subprocess.run(
            [need("node"), project / "bench" / "run.js", *words],
            env=clean_environment(PYTHON=sys.executable, **env),
            capture_output=True,
            text=True,
        )

    return run


def install(project, history):
    return subprocess.run(
        [sys.executable, "-P", project / "bench" / "driver" / "release.py", "0.1.0"],
        env=clean_environment(**history),
        capture_output=True,
        text=True,
    )


def test_the_benchmark_runs_with_no_peers_and_writes_its_page(bench, project, page, scratch):
    saved = project / "figures.json"
    workloads = ["rules", "pushes", "games", "finished", "restart", "lobby"]
    options = ["--sides", "cubematch", *BRIEF, "--save", saved, "--write", page]

    ended = bench(*workloads, *options, CUBEMATCH_INTERNAL_CALL_SECONDS="0.5")

    assert ended.returncode == 0, ended.stderr
    parts = json.loads(saved.read_text())["parts"]
    figures = {name: parts[f"{name} cubematch"]["rounds"][0] for name in workloads}
    assert figures["rules"]["games"] == 1
    assert 100 < figures["pushes"]["bytes"] < 500
    assert min(figures["games"]["new_bytes"], figures["games"]["kept_bytes"]) > 15 * 100
    assert figures["restart"]["players"] == 200
    assert figures["restart"]["back_cpu_s"] >= figures["restart"]["back_redis_s"]
    assert figures["finished"]["games"] == 1
    assert figures["lobby"]["crowd"] == 20
    text = page.read_text(encoding="utf-8")
    assert f"| **Bytes sent per push** | {round(figures['pushes']['bytes'])} |" in text
    [unusual] = (line for line in text.splitlines() if "`pushes cubematch`" in line)
    assert unusual.startswith("- `--length 0.05`, `--size 0.02`, `--rounds 1`: ")
    assert "## Goals" in text
    assert not (project / "bench" / "node_modules").exists()
    assert not list(scratch.iterdir())


def test_a_party_is_measured_on_both_stores_and_only_its_table_is_written(bench, project, page):
    def around_the_table():
        return re.split("<!-- /?party -->", page.read_text(encoding="utf-8"))

    before, saved = around_the_table(), project / "figures.json"

    ended = bench("party", *BRIEF, "--save", saved, "--write", page, "--table", "party")

    assert ended.returncode == 0, ended.stderr
    parts = json.loads(saved.read_text())["parts"]
    redis, own = (parts[f"party {side}"]["rounds"][0] for side in ("cubematch", "in-process"))
    assert redis["players"] == own["players"] == 4
    assert redis["p99_ratio"] == redis["beside_p99_ms"] / redis["alone_p99_ms"]
    head, table, tail = around_the_table()
    assert [head, tail] == before[::2]
    assert re.search(r"first round is dealt, ms \| [\d.,]+ \| [\d.,]+ \|", table)


def test_a_run_beside_the_release_prints_the_ratio_and_writes_it(bench, project, page, history):
    saved = project / "figures.json"
    options = ["--sides", "cubematch,0.1.0", *BRIEF, "--save", saved, "--write", page]

    ended = bench("pushes", *options, **history)

    assert ended.returncode == 0, ended.stderr
    parts = json.loads(saved.read_text())["parts"]
    new, old = (parts[f"pushes {side}"]["rounds"][0]["cpu_us"] for side in ("cubematch", "0.1.0"))
    row = ended.stdout.splitlines()[-1]
    assert float(row.split("**")[1].rstrip("×")) == pytest.approx(new / old, abs=0.006)
    assert f"\n{row}\n\n<!-- /goals -->" in page.read_text(encoding="utf-8")


def test_a_round_goes_through_every_workload_and_others_0_keeps_to_the_goals(bench):
    options = ["--sides", "cubematch", *BRIEF, "--rounds", "2", "--others", "0"]

    ended = bench("lobby", "pushes", "finished", "memory", *options)

    assert ended.returncode == 0, ended.stderr
    assert [line for line in ended.stderr.splitlines() if ", round " in line] == [
        "pushes: cubematch, round 1",
        "finished: cubematch, round 1",
        "memory: cubematch, round 1",
        "pushes: cubematch, round 2",
        "memory: cubematch, round 2",
    ]


def test_the_page_is_visited_twice_and_the_second_time_comes_from_the_cache(bench, project, page):
    need("chromium")
    saved = project / "figures.json"

    ended = bench("page", "--sides", "cubematch", *BRIEF, "--save", saved, "--write", page)

    assert ended.returncode == 0, ended.stderr
    [figures] = json.loads(saved.read_text())["parts"]["page cubematch"]["rounds"]
    assert figures["later_kb"] < 10 < figures["first_kb"]
    assert figures["later_requests"] < figures["first_requests"] < 12
    assert "| **Later visit**, until a tap is taken, ms |" in page.read_text(encoding="utf-8")


def test_only_the_releases_side_runs_the_releases_code(bench, project, history):
    folder = Path(install(project, history).stdout.strip())
    (folder / "cubematch_server" / "__main__.py").write_text("raise SystemExit('the marked copy')")

    old, new = (bench("pushes", "--sides", side, *BRIEF) for side in ("0.1.0", "cubematch"))

    assert (old.returncode, new.returncode) == (1, 0)
    assert "the marked copy" in old.stderr


@pytest.mark.parametrize(
    ("costs", "conditions", "words"),
    [
        # The medians are 70 and 100, but in two rounds of three today's side costs 0.88.
        ([44, 70, 176], {}, "| **0.88×** (0.70–0.88) | 3 | 0.8×: missed by 10% |"),
        ([40, 80], {}, "**0.80×** (0.80–0.80) | 2 | 0.8×: met |"),
        ([40, 80, 160], {"run": "another"}, "needs one run of both"),
        ([40, 160], {"failed": 1}, "needs one run of both"),
    ],
)
def test_the_ratio_is_taken_round_by_round_within_one_run(bench, project, costs, conditions, words):
    def part(costs):
        return {"run": "one", "failed": 0, "rounds": [{"cpu_us": cost} for cost in costs]}

    saved = project / "figures.json"
    parts = {"pushes 0.1.0": part([50, 100, 200]), "pushes cubematch": part(costs) | conditions}
    saved.write_text(json.dumps({"parts": parts}))

    assert words in bench("--load", saved).stdout


def test_without_the_releases_commit_the_benchmark_says_what_to_install(bench):
    need("git")

    ended = bench("pushes", "--sides", "cubematch,0.1.0", *BRIEF)

    assert (ended.returncode, ended.stdout) == (1, "")
    [message] = ended.stderr.splitlines()
    assert "b18e228" in message
    assert ": install the project's history" in message


def test_installers_that_race_share_one_whole_copy(project, history):
    with ThreadPoolExecutor(4) as pool:
        ended = list(pool.map(lambda _: install(project, history), range(4)))

    [folder] = (project / ".releases").iterdir()
    assert {(one.returncode, one.stdout.strip()) for one in ended} == {(0, str(folder))}


def test_todays_code_never_stands_in_for_a_damaged_copy(project, history):
    folder = Path(install(project, history).stdout.strip())
    shutil.rmtree(folder / "cubematch_server")

    ended = install(project, history)

    assert (ended.returncode, ended.stdout) == (1, "")
    assert str(folder) in ended.stderr
