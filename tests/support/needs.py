"""Programs that some tests need, and what to install for each."""

import shutil
import subprocess

import pytest

INSTALL = {
    "redis-server": "Redis 7 or later (Debian: redis-server)",
    "redis-cli": "Redis 7 or later (Debian: redis-server)",
    "redis-sentinel": "Redis Sentinel (Debian: redis-sentinel)",
    "chromium": "Chromium (Debian: chromium)",
    "caddy": "Caddy 2.6 or later (Debian: caddy)",
    "nginx": "nginx (Debian: nginx)",
    "prometheus": "Prometheus (Debian: prometheus)",
    "promtool": "Prometheus (Debian: prometheus)",
    "systemd-analyze": "systemd (Debian: systemd)",
    "strace": "strace (Debian: strace)",
    "docker-compose": "Docker Compose 2 (conda-forge: docker-compose)",
    "go": "Go 1.19 or later (Debian: golang-go)",
    "gofmt": "Go 1.19 or later (Debian: golang-go)",
    "git": "Git (Debian: git)",
    "openssl": "OpenSSL (Debian: openssl)",
    "ps": "ps (Debian: procps)",
    "setpriv": "setpriv and taskset (Debian: util-linux)",
    "taskset": "setpriv and taskset (Debian: util-linux)",
    "node": "Node.js 22 or later",
    "npm": "Node.js 22 or later",
}


def need(program):
    """The program's path. Without it, the test is skipped and says what to install."""
    path = shutil.which(program)
    if not path or (program == "node" and _major_version(path) < 22):
        pytest.skip(f"needs `{program}` on PATH: install {INSTALL.get(program, program)}")
    return path


def _major_version(node):
    return int(subprocess.check_output([node, "--version"], text=True).lstrip("v").split(".")[0])
