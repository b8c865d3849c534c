"""The faults of a Cluster. Each one blocks until every master has a replica in step again."""

import time

from cubematch_server.store import keys
from tests.chaos.havoc import Havoc
from tests.support.cluster import Move, follows, slot_of
from tests.support.processes import eventually

_SHARDS_MOVED = 4


def _is_master(member):
    return member.client.info("replication")["role"] == "master"


class ClusterHavoc(Havoc):
    def __init__(self, fleet, chance):
        super().__init__(fleet, chance)
        self._pairs = fleet.cluster.pairs
        self._members = fleet.cluster.members

    def every_fault(self):
        faults = [
            (self.kill_master, self._briefly()),
            (self.pause_master, self._briefly()),
            (self.hand_over, 0),
            (self.kill_replica, self._briefly()),
            (self.reshard, self._briefly()),
            (self.kill_node, self._briefly()),
            (self.cut_redis_links, 0),
        ]
        return self._chance.sample(faults, len(faults))

    def kill_master(self, seconds):
        master, replica = self._any_pair()
        master.kill()
        self.done["Redis killed"] += 1
        self._await_take_over(replica, seconds)
        master.start()
        self._settle()

    def pause_master(self, seconds):
        """It wakes believing that it is still the master, with commits waiting for it."""
        master, replica = self._any_pair()
        master.pause()
        self.done["Redis paused"] += 1
        self._await_take_over(replica, seconds)
        master.resume()
        self._settle()

    def hand_over(self, seconds):
        _, replica = self._any_pair()
        replica.client.execute_command("CLUSTER", "FAILOVER")
        self._await_take_over(replica, seconds)
        self._settle()

    def kill_replica(self, seconds):
        self._restart([self._any_pair()[1]], seconds)

    def kill_redis(self, seconds):
        self._restart(self._members, seconds)

    def reshard(self, seconds):
        """The leases' shard and a few others. Each is left half moved for a while."""
        masters, moves = list(filter(_is_master, self._members)), []
        for shard in (0, *self._chance.sample(range(1, keys.SHARDS), _SHARDS_MOVED - 1)):
            source = self._holder_of(shard)
            target = self._chance.choice([one for one in masters if one is not source])
            moves.append(move := Move(shard, source, target))
            if held := source.client.execute_command(
                "CLUSTER", "GETKEYSINSLOT", slot_of(shard), 999
            ):
                move.carry(*self._chance.sample(held, (len(held) + 1) // 2))
        time.sleep(seconds)
        for move in moves:
            move.finish()
            self.done["shards moved"] += 1
            self._settle()

    def _any_pair(self):
        """A master and its replica, whichever is which by now."""
        return sorted(self._chance.choice(self._pairs), key=_is_master, reverse=True)

    def _holder_of(self, shard):
        slots = self._members[0].client.execute_command("CLUSTER", "SLOTS")
        port = next(master[1] for low, high, master, *_ in slots if low <= slot_of(shard) <= high)
        return next(member for member in self._members if member.port == port)

    def _await_take_over(self, replica, seconds):
        eventually(lambda: _is_master(replica), "a replica to take over")
        self.done["fail-overs"] += 1
        time.sleep(seconds)

    def _restart(self, members, seconds):
        for member in members:
            member.kill()
        self.done["Redis killed"] += len(members)
        time.sleep(seconds)
        for member in members:
            member.start()
        self._settle()

    def _settle(self):
        def opinion(member):
            slots = member.client.execute_command("CLUSTER", "SLOTS")
            return str([(low, high, master[1]) for low, high, master, *_ in slots])

        def is_settled():
            states = (one.client.execute_command("CLUSTER", "INFO") for one in self._members)
            return (
                all(any(map(follows, pair)) for pair in self._pairs)
                and all(b"cluster_state:ok" in state for state in states)
                and len(set(map(opinion, self._members))) == 1
            )

        eventually(is_settled, "the Cluster to settle")
