"""A real Redis Cluster, and the ways in which an operator changes one."""

import subprocess

from redis.crc import key_slot

from cubematch_server.store import keys
from tests.support.needs import need
from tests.support.processes import Redis, eventually

_SLOTS = 16384


def part(replica):
    """Keep a replica from hearing its master, while it stays fit to take over."""
    replica.client.config_set("masteruser", "nobody", "masterauth", "wrong")
    replica.client.client_kill_filter(_type="master")


def rejoin(replica):
    replica.client.config_set("masteruser", "", "masterauth", "")
    eventually(lambda: follows(replica), "a replica to follow its master")


def follows(replica):
    return replica.client.info("replication").get("master_link_status") == "up"


def slot_of(shard):
    return key_slot(keys.DUE[shard].encode())


def id_of(member):
    return _ask(member, "MYID").decode()


def _ask(member, *words):
    return member.client.execute_command("CLUSTER", *words)


class Cluster:
    """Three masters, each with a replica, unless it is told otherwise."""

    def __init__(self, own, timeout_ms=15_000, masters=3, replicas=True):
        self._own = own
        self._options = (
            *("--cluster-enabled", "yes", "--cluster-node-timeout", timeout_ms),
            *("--cluster-replica-validity-factor", 0, "--repl-diskless-sync-delay", 0),
        )
        self.members = members = [own(Redis, *self._options) for _ in range(masters << replicas)]
        self.masters = members[:masters]
        self.pairs = list(zip(self.masters, members[masters:], strict=replicas))
        self.url = members[0].url
        for epoch, member in enumerate(members, 1):
            _ask(member, "SET-CONFIG-EPOCH", epoch)
        for at, master in enumerate(self.masters):
            _ask(master, "ADDSLOTSRANGE", _SLOTS * at // masters, _SLOTS * (at + 1) // masters - 1)
        for at, member in enumerate(members):
            for other in members[:at]:
                _ask(member, "MEET", "127.0.0.1", other.port)
        self._wait_until_met()
        for master, replica in self.pairs:
            _ask(replica, "REPLICATE", id_of(master))
        eventually(lambda: all(self._knows(one, b"slave ", len(self.pairs)) for one in members))
        self._wait_until_serving()
        eventually(lambda: all(follows(replica) for _, replica in self.pairs))

    def master_of(self, key):
        """The first master of a key's slot."""
        slot, count = key_slot(key.encode()), len(self.masters)
        return next(
            master for at, master in enumerate(self.masters, 1) if slot < _SLOTS * at // count
        )

    def pair_of(self, key):
        """The first master of a key's slot, and its replica."""
        return self.pairs[self.masters.index(self.master_of(key))]

    def pair_of_room(self, code):
        return self.pair_of(keys.DUE[keys.shard_of(code)])

    def hiding_slots(self):
        """The URL of a user who may not ask where the slots are."""
        rights = "on >hidden ~cm:* &cm:* +@all -@dangerous +info -cluster"
        for member in self.members:
            member.client.execute_command("ACL SETUSER", "games", *rights.split())
        return self.url.replace("//", "//games:hidden@")

    def add_master(self):
        """One that has no slots yet."""
        added = self._own(Redis, *self._options)
        for member in self.members:
            _ask(added, "MEET", "127.0.0.1", member.port)
        self.members.append(added)
        self._wait_until_met()
        self._wait_until_serving()
        return added

    def move(self, shard):
        """Begin to move a shard from its first master to the next."""
        source = self.master_of(keys.DUE[shard])
        return Move(shard, source, self.masters[self.masters.index(source) - 1])

    def hand_over(self, master, replica):
        _ask(replica, "FAILOVER")
        eventually(lambda: follows(master), "a master to follow its replica")
        eventually(lambda: replica.client.wait(1, 100))

    def manage(self, action, *words):
        """Run `redis-cli --cluster`, once the members agree on the slots."""
        eventually(lambda: len({str(_owners(one)) for one in self.members}) == 1)
        address = f"127.0.0.1:{self.members[0].port}"
        command = [need("redis-cli"), "--cluster", action, address, *map(str, words)]
        ended = subprocess.run([*command, "--cluster-yes"], capture_output=True, timeout=600)
        assert ended.returncode == 0, ended.stdout[-2000:] + ended.stderr

    def _wait_until_met(self):
        def knows_all(member):
            lines = _ask(member, "NODES").splitlines()
            return len(lines) == len(self.members) and b"handshake" not in b"".join(lines)

        eventually(lambda: all(map(knows_all, self.members)))

    def _wait_until_serving(self):
        eventually(lambda: all(b"cluster_state:ok" in _ask(one, "INFO") for one in self.members))

    @staticmethod
    def _knows(member, role, count):
        return _ask(member, "NODES").count(role) == count


def _owners(member):
    return [(first, last, master[1]) for first, last, master, *_ in _ask(member, "SLOTS")]


def _epochs(member):
    return {line.split()[0]: line.split()[6] for line in _ask(member, "NODES").splitlines()}


class Move:
    """A slot on its way between two masters, in the steps that `redis-cli --cluster` takes."""

    def __init__(self, shard, source, target):
        self.shard, self.source, self.target = shard, source, target
        self._slot = slot_of(shard)
        _ask(target, "SETSLOT", self._slot, "IMPORTING", id_of(source))
        _ask(source, "SETSLOT", self._slot, "MIGRATING", id_of(target))

    def carry(self, *names):
        self.source.client.migrate("127.0.0.1", self.target.port, names, 0, 10_000)

    def finish(self):
        while left := _ask(self.source, "GETKEYSINSLOT", self._slot, 100):
            self.carry(*left)
        # The target must outbid the source's latest epoch, or each can end up naming the other.
        eventually(lambda: _epochs(self.target) == _epochs(self.source), "the epochs to spread")
        for member in (self.target, self.source):
            _ask(member, "SETSLOT", self._slot, "NODE", id_of(self.target))

    def back(self):
        """Begin the opposite move, after this one has finished."""
        return Move(self.shard, self.target, self.source)
