"""A chaos run's vital signs, from which a hang can be told from a starved machine."""

import asyncio
import os
import subprocess
import sys
import time

TICK = 0.05

_LINE_SECONDS = 10


def pushes_of(players):
    return sum(len(player.waits) for player in players)


class Pulse:
    """Notes when this process stalls, and writes a line to stderr every few seconds."""

    def __init__(self, fleet, havoc):
        self.players = []
        self.doing = "connecting"
        self.stalls = []
        self._fleet = fleet
        self._havoc = havoc

    async def __aenter__(self):
        self._tasks = [asyncio.create_task(job) for job in (self._note_stalls(), self._report())]
        return self

    async def __aexit__(self, *_):
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)

    async def _note_stalls(self):
        while True:
            due = time.time() + TICK
            await asyncio.sleep(TICK)
            if (now := time.time()) > due + TICK:
                self.stalls.append((due, now))

    async def _report(self):
        while True:
            began, cpu, noted = time.monotonic(), time.process_time(), len(self.stalls)
            await asyncio.sleep(_LINE_SECONDS)
            states = await asyncio.to_thread(self._states)
            share = (time.process_time() - cpu) / (time.monotonic() - began)
            stalled = sum(until - since for since, until in self.stalls[noted:])
            print(
                f"{time.strftime('%X')} {pushes_of(self.players):,} pushes,",
                f"{self._havoc.kills} kills; players:",
                f"{sum(one.online for one in self.players)}/{len(self.players)} online,",
                f"CPU {share:.0%}, stalled {stalled:.1f} s; Redis and nodes: {states};",
                f"load {os.getloadavg()[0]:.1f}; {self.doing}",
                file=sys.stderr,
                flush=True,
            )

    def _states(self):
        """Each one's state (R runs or wants to, S sleeps, T is paused) and share of a core."""
        pids = [str(one.process.pid) for one in (*self._fleet.stores, *self._fleet.nodes)]
        command = ["ps", "-o", "pid=,state=,pcpu=", "-p", ",".join(pids)]
        try:
            listed = subprocess.run(command, capture_output=True, text=True).stdout
        except FileNotFoundError:
            return "unknown without `ps`"
        rows = {pid: f"{state} {cpu}%" for pid, state, cpu in map(str.split, listed.splitlines())}
        return ", ".join(rows.get(pid, "dead") for pid in pids)
