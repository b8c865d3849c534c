"""The faults. Each one blocks until it is mended, so run them in a thread."""

import itertools
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

TURN_SECONDS = 4
"""Of a timed table."""

_LONG = TURN_SECONDS + 0.5
"""An outage in which every turn timer runs out, and which outlasts a node's lease."""


class Havoc:
    def __init__(self, fleet, chance):
        self.done = Counter()
        self._redis, self._stores, self._nodes = fleet.redis, fleet.stores, fleet.nodes
        self._chance = chance

    @property
    def kills(self):
        return self.done["nodes killed"] + self.done["Redis killed"]

    def every_fault(self):
        """One round of faults, in a random order. One of the three that stop all play is long."""
        stoppages = [self.kill_redis, self.pause_redis, self.kill_every_node]
        long = self._chance.choice(stoppages)
        faults = [
            *((fault, _LONG if fault is long else self._briefly()) for fault in stoppages),
            (self.kill_node, self._briefly()),
            (self.kill_node, 0),
            (self.kill_in_mid_commit, 0.5 + self._briefly()),
            (self.pause_node, self._chance.choice([_LONG, 2 * self._briefly()])),
            (self.drain_node, 0),
            (self.cut_redis_links, 0),
        ]
        return self._chance.sample(faults, len(faults))

    def kill_node(self, seconds):
        self._kill([self._chance.choice(self._nodes)], seconds)

    def kill_every_node(self, seconds):
        self._kill(self._nodes, seconds)

    def kill_redis(self, seconds):
        self._redis.kill()
        self.done["Redis killed"] += 1
        time.sleep(seconds)
        self._redis.start()

    def kill_in_mid_commit(self, seconds):
        """Commits pile up unread at a paused Redis, and die with it and with a node."""
        node = self._chance.choice(self._nodes)
        self._redis.pause()
        time.sleep(seconds)
        node.kill()
        self.done["nodes killed"] += 1
        self.kill_redis(0)
        node.start()

    def pause_node(self, seconds):
        self._pause(self._chance.choice(self._nodes), seconds)
        self.done["nodes paused"] += 1

    def pause_redis(self, seconds):
        self._pause(self._redis, seconds)
        self.done["Redis paused"] += 1

    def drain_node(self, seconds):
        node = self._chance.choice(self._nodes)
        node.stop()
        self.done["nodes drained"] += 1
        time.sleep(seconds)
        node.start()

    def cut_redis_links(self, seconds):
        for store, kind in itertools.product(self._stores, ("normal", "pubsub")):
            self.done["links to Redis cut"] += store.client.client_kill_filter(_type=kind)
        time.sleep(seconds)

    def _briefly(self):
        return self._chance.uniform(0, 1)

    def _kill(self, nodes, seconds):
        for node in nodes:
            node.kill()
        self.done["nodes killed"] += len(nodes)
        time.sleep(seconds)
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda node: node.start(), nodes))

    def _pause(self, process, seconds):
        process.pause()
        time.sleep(seconds)
        process.resume()
