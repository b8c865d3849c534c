"""The systemd units: systemd's opinion of them, and whether they forbid what the server does.

No test can start systemd. So a server is traced while it works, and the trace is held to the unit.
"""

import random
import re
import socket
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import typer

from cubematch_server import cli
from tests.support.faults import get
from tests.support.needs import need
from tests.support.parties import until_party
from tests.support.processes import Node, clean_environment, eventually

DEPLOY = Path(__file__).parent.parent / "deploy"
UNIT = DEPLOY / "cubematch.service"

SETTINGS = defaultdict(list)
for name, value in re.findall(r"^(\w+)=(.*)", UNIT.read_text(), re.M):
    SETTINGS[name].append(value)

VARIABLES = dict(line.split("=", 1) for line in SETTINGS["Environment"])

_UNTRACED = {"read", "write", "newfstatat", "lseek", "close", "ioctl", "getdents64", "brk", "futex"}
"""Most of what Python's imports call. Stopping at each would make the start many times slower."""

_WRITES = r"^(?:open\w*\(.*O_(?:WRONLY|RDWR)|(?:creat|mkdir|rename|unlink|link|chmod|bind)\w*\().*"


def analyze(*words):
    return subprocess.run(
        [need("systemd-analyze"), *words], capture_output=True, text=True, timeout=60
    )


def calls_in(group):
    if not group.startswith("@"):
        return {group}
    members = re.findall(r"^ +([@\w-]+)$", analyze("syscall-filter", group).stdout, re.M)
    return set().union(*map(calls_in, members))


def allowed_calls():
    allowed, denied = SETTINGS["SystemCallFilter"]
    return calls_in(allowed) - calls_in(denied.removeprefix("~"))


def first_of_two_free_ports():
    """Below the range of `free_port`, where the next port up belongs to another pytest worker."""
    for port in random.SystemRandom().sample(range(10_000, 11_000, 2), 100):
        with (
            suppress(OSError),
            socket.create_server(("127.0.0.1", port)),
            socket.create_server(("127.0.0.1", port + 1)),
        ):
            return port
    raise AssertionError("no two ports in a row are free")


class TracedService(Node):
    """Two workers, a private Redis and notifications, with the unit's variables."""

    def __init__(self, folder):
        self.data, self.metrics_port = folder / "data", first_of_two_free_ports()
        own = {"CUBEMATCH_DATA": str(self.data), "CUBEMATCH_METRICS_PORT": str(self.metrics_port)}
        # Python gets by where it can't write its caches.
        env = VARIABLES | own | {"TMPDIR": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
        flags = "--workers", 2, "--push-contact", "ola@example.org"
        super().__init__(folder, None, *flags, env=env, script=None)
        only = "--seccomp-bpf", f"--trace=!{','.join(_UNTRACED)}"
        self.command[:0] = need("strace"), *only, "-D", "-ff", "-s0", "-o", str(folder / "trace")

    def trace(self):
        """The calls of every process and thread, once all have ended."""

        def whole():
            traces = [file.read_text() for file in self.folder.glob("trace.*")]
            return all("\n+++ " in f"\n{one}" for one in traces) and "".join(traces)

        return eventually(whole, "every process to end")


def test_systemd_accepts_the_unit_and_finds_it_well_hardened(tmp_path):
    [program] = SETTINGS["ExecStart"]
    unit = tmp_path / UNIT.name
    unit.write_text(UNIT.read_text().replace(program, sys.executable))

    verified = analyze("verify", unit)

    assert (verified.returncode, verified.stdout + verified.stderr) == (0, "")
    assert analyze("security", "--offline=true", "--threshold=15", unit).returncode == 0


def test_the_units_variables_are_the_servers_and_its_data_folder_is_writable():
    known = {option.envvar for option in typer.main.get_command(cli.app).params}
    assert {name for name in VARIABLES if name.startswith("CUBEMATCH_")} <= known
    assert VARIABLES["CUBEMATCH_DATA"] == f"/var/lib/{SETTINGS['StateDirectory'][0]}"


def test_systemd_accepts_the_backups_units():
    verified = analyze("verify", *DEPLOY.glob("cubematch-backup.*"))
    assert (verified.returncode, verified.stdout + verified.stderr) == (0, "")


def test_the_script_and_the_backup_use_the_store_that_the_service_uses(redis, tmp_path):
    def run(script, *words, **env):
        for shipped, ours in {
            r"setpriv .*\n": "",
            SETTINGS["ExecStart"][0]: f"{sys.executable} -m cubematch_server",
            "/etc/|/var/lib/": f"{tmp_path}/",
        }.items():
            script = re.sub(shipped, ours, script)
        subprocess.run(["sh", "-c", script, "sh", *words], env=clean_environment(**env), check=True)

    (tmp_path / "cubematch.env").write_text(f'# Ours\nCUBEMATCH_REDIS="{redis.url}"')
    run((DEPLOY / "cubematch-server").read_text(), "admin", "announce", "Back at six")

    (backups := tmp_path / "cubematch-backups").mkdir()
    unit = (DEPLOY / "cubematch-backup.service").read_text()
    assert f"EnvironmentFile={SETTINGS['EnvironmentFile'][0]}" in unit
    [command] = re.findall("^ExecStart=(.*)", unit, re.M)
    run(command.replace("$$", "$").replace("%%", "%"), CUBEMATCH_REDIS=redis.url, LC_ALL="C")
    [backup] = backups.glob("???.jsonl")
    assert '"kind":"announcement"' in backup.read_text()


async def test_the_server_does_nothing_that_the_unit_forbids(own, connect):
    need("redis-server")
    service = own(TracedService)
    player = await connect(service)
    await player.ask("create", bot="hard", starter="host")
    await player.push("a1")
    await player.until(ply=2)
    await player.ask("resign", room=player.room)
    party = (await player.ask("create_party", format="rounds"))["party"]
    for key in ("one", "another"):
        await player.ask("add_to_party", party=party, bot="easy", key=key)
    await player.ask("start_party", party=party)
    await until_party(player, lambda frame: frame["games"])
    assert "process_cpu_seconds_total" in get(service.metrics_port, "/metrics")[1]

    assert service.stop() == 0  # As with KillMode=mixed, no other process is signalled.

    trace = service.trace()
    calls = set(re.findall(r"^(\w+)\(", trace, re.M))
    assert {"fdatasync", "setpriority"} <= calls, "Redis and a bot's process were traced"
    assert (calls | _UNTRACED) - allowed_calls() == set()
    families = set(re.findall(r"^socket(?:pair)?\((\w+)", trace, re.M))
    assert families - set(SETTINGS["RestrictAddressFamilies"][0].split()) == set()
    paths = re.findall(r'"(/[^"]*)"', "\n".join(re.findall(_WRITES, trace, re.M)))
    assert f"{service.data}/redis.sock" in paths
    writable = f"{service.folder}/", "/dev/null", "/dev/shm/"
    assert [path for path in paths if not path.startswith(writable)] == []
    assert re.findall(r".*(?:WRITE\|PROT_EXEC|mprotect.*PROT_EXEC|CLONE_NEW).*", trace) == []
