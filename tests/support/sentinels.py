"""A real master and its replica, watched by three real sentinels."""

import redis

from tests.support.cluster import follows
from tests.support.needs import need
from tests.support.processes import Process, Redis, eventually, free_port

NAME = "games"


class Sentinel(Process):
    def __init__(self, folder, *lines, password=None):
        self.port = free_port()
        self.client = redis.Redis("127.0.0.1", self.port, password=password, protocol=2)
        super().__init__(folder, [need("redis-sentinel"), folder / "sentinel.conf"])
        basics = [f"port {self.port}", "bind 127.0.0.1", f'dir "{folder}"']
        if password:
            basics.append(f'requirepass "{password}"')
        (folder / "sentinel.conf").write_text("\n".join([*basics, *lines, ""]))

    is_up = Redis.is_up

    def ask(self, *words):
        return self.client.execute_command("SENTINEL", *words)


class Watched:
    def __init__(self, own):
        self.master = own(Redis, "--repl-diskless-sync-delay", 0)
        self.replica = own(Redis, "--replicaof", "127.0.0.1", self.master.port)
        eventually(lambda: follows(self.replica))
        lines = (
            f"sentinel monitor {NAME} 127.0.0.1 {self.master.port} 2",
            f"sentinel down-after-milliseconds {NAME} 2000",
            # A split vote is tried again after twice this.
            f"sentinel failover-timeout {NAME} 4000",
        )
        self.sentinels = [own(Sentinel, *lines) for _ in range(3)]
        hosts = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in self.sentinels)
        self.url = f"redis+sentinel://{hosts}/{NAME}"
        eventually(lambda: all(map(_can_fail_over, self.sentinels)), "the sentinels to meet")


def _can_fail_over(sentinel):
    replicas = sentinel.ask("REPLICAS", NAME)
    return len(sentinel.ask("SENTINELS", NAME)) == 2 and replicas and b"ok" in replicas[0]
