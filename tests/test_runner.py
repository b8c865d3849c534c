"""`./run`: its commands, the quick tier, and what the tests say when programs are missing."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import quick
from tests.support.processes import clean_environment
from tests.support.quick import TESTS

ROOT = TESTS.parent
REDIS = "Redis 7 or later (Debian: redis-server)"

SAMPLE = """
import pytest
from tests.support.needs import need

@pytest.fixture
def redis():
    need("redis-server")

@pytest.mark.parametrize("number", range(3))
def test_a_store(redis, number): ...

@pytest.mark.parametrize("program", ["node", "npm"])
def test_a_script(program):
    need(program)

def test_a_package():
    pytest.skip("needs wscat: run `npm install`")

def test_the_moon():
    pytest.skip("needs a full moon")

def test_nothing(): ...
"""


@pytest.fixture
def bare(tmp_path):
    """Run pytest with no program on PATH, and give its exit status and its lines."""

    def run(*arguments, **variables):
        env = clean_environment(PATH=str(tmp_path), PYTHONPATH=str(ROOT), **variables)
        command = [sys.executable, "-m", "pytest", "--no-fold-skipped", "-p", "no:cacheprovider"]
        done = subprocess.run(
            [*command, "--color=no", *arguments],
            env={name: value for name, value in env.items() if not name.startswith("PYTEST_")},
            cwd=ROOT,
            capture_output=True,
            text=True,
        )
        return done.returncode, done.stdout.splitlines()

    return run


@pytest.fixture
def sample(tmp_path):
    """The arguments that run `SAMPLE`."""
    (tmp_path / "test_sample.py").write_text(SAMPLE)
    return "-p", "tests.support.skips", "-ra", tmp_path / "test_sample.py"


@pytest.mark.parametrize("workers", ["0", "2"])
def test_skips_are_summed_up_by_what_to_install_and_others_are_listed(bare, sample, workers):
    status, lines = bare(*sample, "-n", workers)

    assert status == 0
    assert lines[-4:-1] == [
        f"3 tests need {REDIS}",
        "2 tests need Node.js 22 or later",
        "1 test needs `npm install`",
    ]
    [listed] = [line for line in lines if line.startswith("SKIPPED")]
    assert listed.endswith("test_the_moon - Skipped: needs a full moon")
    assert "1 passed, 7 skipped" in lines[-1]


@pytest.mark.parametrize(("chosen", "skips"), [("store", 3), ("moon", 1), ("nothing", 0)])
def test_no_skips_fails_the_run_for_any_kind_of_skip(bare, sample, chosen, skips):
    status, lines = bare(*sample, "-k", chosen, CUBEMATCH_NO_SKIPS="1")

    assert status == bool(skips)
    assert (f"{skips} skipped, and CUBEMATCH_NO_SKIPS allows none." in lines) == bool(skips)


def test_the_projects_own_skips_are_summed_up_and_fail_a_run_like_ci(bare):
    status, lines = bare("tests/faults/test_timers.py", "-n", "2", CUBEMATCH_NO_SKIPS="1")

    assert status == 1
    skips = re.search(r"(\d+) skipped", lines[-1])[1]
    assert f"{skips} tests need {REDIS}" in lines


@pytest.mark.parametrize(
    ("path", "fixtures", "is_quick"),
    [
        ("server/rooms/test_steps.py", [], True),
        ("server/a_new_folder/test_games.py", ["node", "table", "tmp_path"], True),
        ("server/rooms/test_games.py", ["start_node", "redis", "own"], False),
        ("client/test_terminal.py", ["node", "cubematch"], False),
        ("server/matchmaking/test_queue.py", ["start_node", "own"], True),
        ("server/matchmaking/test_faults.py", ["start_node", "own"], False),
        ("faults/test_joining.py", ["node"], False),
        ("server/anywhere/conform/test_verdicts.py", [], False),
        ("server/bots/test_strength.py", [], False),
        ("test_install.py", [], False),
    ],
)
def test_a_tests_place_and_fixtures_decide_its_tier(path, fixtures, is_quick):
    assert quick.is_quick(TESTS / path, fixtures) == is_quick


def test_the_places_that_the_rule_names_exist():
    """Renaming one would silently change the tier."""
    names = {path.name for path in TESTS.rglob("*")}
    assert {*quick.SLOW_PLACES, quick.LOBBY} <= names


def test_quick_narrows_what_paths_and_words_choose(bare):
    def chosen(*arguments):
        paths = "tests/server/gateway", "tests/faults/test_joining.py"
        status, lines = bare(*paths, "--collect-only", "--quiet", *arguments)
        assert status == 0, lines
        return {line for line in lines if "::" in line}

    everything, tier, by_word = chosen(), chosen("--quick"), chosen("--quick", "-k", "frame")

    assert set() < by_word < tier < {test for test in everything if "/gateway/" in test}


@pytest.fixture
def started_by(monkeypatch):
    """The command that `./run` hands over to, for its arguments."""
    script = runpy.run_path(str(ROOT / "run"))["main"].__globals__
    script.update(install=lambda dev: None, become=lambda *command: sys.exit(list(command)))
    monkeypatch.chdir(ROOT)

    def started_by(*arguments):
        with pytest.raises(SystemExit) as became:
            script["main"](list(arguments))
        return became.value.code

    return started_by


@pytest.mark.parametrize("arguments", [["-k", "line"], ["tests/server", "--quick", "-n", "0"]])
def test_run_adds_workers_only_to_a_quick_run_and_the_users_flags_come_last(arguments, started_by):
    command = started_by("test", *arguments)
    assert ("--numprocesses=auto" in command) == ("--quick" in arguments)
    assert command[-len(arguments) :] == arguments


@pytest.mark.parametrize("program", ["cubematch", "cubematch-server"])
def test_run_reaches_every_command_of_both_programs(program, started_by):
    helped = subprocess.check_output([Path(sys.executable).with_name(program), "--help"], text=True)
    commands = re.findall(r"^  ([\w-]+)  ", helped.partition("Commands:")[2], re.M)
    assert len(commands) > 5
    assert {started_by(command)[0].name for command in commands} == {program}
    assert started_by()[0].name == started_by("--lan")[0].name == "cubematch-server"
