"""Running one of the server's commands to its end."""

import subprocess
import sys

from tests.support.processes import clean_environment


def command(*words, status=0, env=None, input=b""):
    ended = subprocess.run(
        [sys.executable, "-m", "cubematch_server", *words],
        env=clean_environment(CUBEMATCH_PORT="0", **(env or {})),
        input=input,
        capture_output=True,
        timeout=60,
    )
    ended.said = ended.stderr.decode()
    assert ended.returncode == status, ended.said
    return ended
