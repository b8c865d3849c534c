"""A TCP proxy on loopback that misbehaves on request.

It runs on threads, so that it goes on while a test blocks to start or stop a process.
"""

import asyncio
import re
import socket
import threading
import time
from contextlib import suppress

from tests.support.processes import eventually


class Hold:
    """Traffic that is stopped in the proxy until the test says what becomes of it."""

    def __init__(self, pattern, of_reply):
        self.pattern = re.compile(pattern.encode(), re.DOTALL)
        self.of_reply = of_reply
        self._caught, self._decided = threading.Event(), threading.Event()
        self._passes = False

    async def caught(self):
        await asyncio.to_thread(eventually, self._caught.is_set, self.pattern)

    def release(self):
        self._passes = True
        self._decided.set()

    def lose(self):
        """Cut its link instead. This may be said before anything is caught."""
        self._decided.set()
        return self

    def passes(self):
        self._caught.set()
        self._decided.wait()
        return self._passes


class _Link:
    def __init__(self, near, far, swallows):
        self.near, self.far = near, far
        self.swallows = swallows
        self.used = time.monotonic()
        self.reply_hold = None

    def cut(self):
        for end in (self.near, self.far):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


class Proxy:
    """Stands in front of a port. With `idle_seconds`, it cuts links that are silent so long."""

    def __init__(self, port, idle_seconds=None):
        self._target = ("127.0.0.1", port)
        self._idle_seconds = idle_seconds
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._links, self._holds, self._armed = [], [], []
        self._lock = threading.Lock()
        self._swallows = False
        self.port = self._listener.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}"
        self.ws = f"ws://127.0.0.1:{self.port}/ws"
        self.reply_delay = 0
        self.rewrite = lambda data: data
        self.idle_cuts = 0
        _spawn(self._accept)

    def hold_request(self, pattern):
        """Stop the next request that matches, before it arrives."""
        return self._arm(Hold(pattern, of_reply=False))

    def hold_reply(self, pattern):
        """Let the next request that matches arrive, and stop its reply."""
        return self._arm(Hold(pattern, of_reply=True))

    def black_hole(self):
        """Swallow everything, with no reset, on every link and on each new one."""
        with self._lock:
            self._swallows = True
            for link in self._links:
                link.swallows = True

    def heal(self):
        """Let new links work. The old ones stay silent, as they do when a route is lost."""
        self._swallows = False

    def lead_to(self, port):
        """Send new links elsewhere, as a name does when its address changes. The old ones stay."""
        self._target = ("127.0.0.1", port)

    def cut(self):
        with self._lock:
            for link in self._links:
                link.cut()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut()
        for hold in self._holds:
            hold.lose()

    def _arm(self, hold):
        with self._lock:
            self._holds.append(hold)
            self._armed.append(hold)
        return hold

    def _spring(self, request):
        with self._lock:
            for hold in self._armed:
                if hold.pattern.search(request):
                    self._armed.remove(hold)
                    return hold
        return None

    def _accept(self):
        with suppress(OSError):
            while True:
                _spawn(self._serve, self._listener.accept()[0])

    def _serve(self, near):
        with near, suppress(OSError), socket.create_connection(self._target) as far:
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                end.settimeout(self._idle_seconds and self._idle_seconds / 20)
            with self._lock:
                self._links.append(link := _Link(near, far, self._swallows))
            replies = _spawn(self._pump, link, far, near, self._reply_passes)
            self._pump(link, near, far, self._request_passes)
            replies.join()
            with self._lock:
                self._links.remove(link)

    def _pump(self, link, source, sink, passes):
        with suppress(OSError):
            while data := self._read(link, source):
                if not link.swallows:
                    if not passes(link, data):
                        break
                    sink.sendall(self.rewrite(data))
        if not link.swallows:
            link.cut()

    def _read(self, link, source):
        while not self._idle_seconds or time.monotonic() - link.used < self._idle_seconds:
            with suppress(TimeoutError):
                data = source.recv(1 << 16)
                link.used = time.monotonic()
                return data
        self.idle_cuts += 1
        return b""

    def _request_passes(self, link, data):
        hold = self._spring(data)
        if hold and hold.of_reply:
            link.reply_hold = hold
            return True
        return hold is None or hold.passes()

    def _reply_passes(self, link, _):
        hold, link.reply_hold = link.reply_hold, None
        time.sleep(self.reply_delay)
        return hold is None or hold.passes()


def _spawn(work, *arguments):
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread
