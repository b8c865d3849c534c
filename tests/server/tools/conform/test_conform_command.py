"""`cubematch-server conform`, as a client's programmer runs it."""

import os
import re
import signal
import subprocess
import sys

import pytest

from cubematch_server.tools.conform.situations import SITUATIONS

CONFORM = [sys.executable, "-m", "cubematch_server", "conform"]


def conform(*arguments, **options):
    return subprocess.run([*CONFORM, *arguments], capture_output=True, text=True, **options)


def test_a_correct_client_passes_with_no_other_program_and_a_proxy_set(raw_client):
    done = conform("--", *raw_client, env={"PATH": "", "http_proxy": "not a proxy"})
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    *verdicts, _, summary = done.stdout.splitlines()
    assert [line.split()[:2] for line in verdicts] == [["pass", one.name] for one in SITUATIONS]
    assert summary == "13 of 13 passed."


@pytest.mark.parametrize(
    ("arguments", "count", "variables"),
    [
        ([], 13, "ROOM URL"),
        (["--with", "seal", "--with", "silence"], 20, "ROOM URL"),
        (["--with", "all"], 32, "ROOM URL"),
        (["--only", "queue-cut"], 1, "GROUP URL"),
        (["--only", "party-cut"], 1, "GROUP PARTY URL"),
    ],
)
def test_a_group_runs_only_when_asked_for_and_sets_its_own_variables(arguments, count, variables):
    tell = "import os; exit(' '.join(sorted(n[10:] for n in os.environ if 'CUBEMATCH_' in n)))"
    left_over = {"CUBEMATCH_ROOM": "K7QM2X", "CUBEMATCH_GROUP": "seal"}
    inherited = {name: value for name, value in os.environ.items() if "CUBEMATCH_" not in name}
    done = conform(*arguments, "--", sys.executable, "-c", tell, env=inherited | left_over)
    assert f"0 of {count} passed" in done.stdout
    assert f"stderr  {variables}\n" in done.stdout


def test_a_failure_shows_the_fault_the_rule_the_frames_and_stderr(raw_client):
    done = conform(
        "--only", "unknown-types", "--only", "restart", "--", *raw_client, "strict-types"
    )
    assert done.returncode == 1
    for part in (
        "FAIL  unknown-types",
        "The client exited with status 1 before the game was over.",
        "The rule here: Ignore a `type` that you don't know",
        'server  {"type":"novelty"',
        "stderr  AssertionError: unknown type",
        "pass  restart",
        "1 of 2 passed. To run one again: --only unknown-types",
    ):
        assert part in done.stdout


def test_a_flood_of_junk_and_a_crash_give_one_short_harmless_verdict():
    noise = "import os; [os.write(n, b'\\x1b[2J\\xff' * 4_000_000) for n in (1, 2)]; os.abort()"
    done = conform("--", sys.executable, "-c", noise)
    assert done.returncode == 1
    assert "killed by signal 6 without connecting" in done.stdout
    assert "12 not tried" in done.stdout
    assert "\\x1b[2J" in done.stdout
    assert len(done.stdout) < 1000


def test_a_long_stderr_is_shown_from_both_ends():
    done = conform("--", sys.executable, "-c", "exit('cause\\n' + 'at\\n' * 50 + 'end')")
    said = re.findall(r"stderr  (.*)", done.stdout)
    assert (said[0], said[-1], len(said)) == ("cause", "end", 13)


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["--", "no-such-client"], 1, "Can't run 'no-such-client' (No such file or directory)"),
        (["--only", "nope", "--", "true"], 2, "cut-before-commit"),
        (["--with", "nope", "--", "true"], 2, "queue, rematch, seal, silence, party, all"),
        ([], 2, "Missing argument"),
    ],
)
def test_a_mistake_in_the_command_is_named(arguments, status, said):
    done = conform(*arguments, env=os.environ | {"COLUMNS": "400"})
    assert (done.returncode, done.stdout) == (status, "")
    assert said in done.stderr


@pytest.mark.parametrize(("then", "status"), [("exit", 1), ("wait", 130)])
def test_what_the_client_started_ends_with_it_or_with_the_kit(tmp_path, then, status):
    os.mkfifo(pipe := tmp_path / "held")
    script = f'exec 3>"$0"; sleep 600 & {then}'
    with (
        subprocess.Popen([*CONFORM, "--", "sh", "-c", script, pipe]) as kit,
        pipe.open() as held,
    ):
        if then == "wait":
            kit.send_signal(signal.SIGTERM)
        assert held.read() == ""  # It ends only when no process has the pipe open.
    assert kit.returncode == status


def test_a_normal_server_does_not_even_load_the_scripting():
    listing = "import sys, cubematch_server.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", listing], text=True).split()
    assert {"cubematch_server.node", "cubematch_server.commands.conform"} <= set(loaded)
    assert not [name for name in loaded if name.startswith("cubematch_server.tools.conform")]
