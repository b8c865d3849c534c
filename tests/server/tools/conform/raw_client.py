"""A small client that uses none of our code. Each argument switches on a fault or a habit."""

import itertools
import json
import os
import random
import sys
import time

from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

ON = set(sys.argv[1:])
ROOM = os.environ.get("CUBEMATCH_ROOM")
FIELDS = {"type", "re", "room", "seq", "event", "patch", "view", "now", "code", "message"}
PHASES = {"waiting", "opening", "playing", "calling", "between", "over"}


def merge(target, patch):
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None and "keeps-nulls" not in ON:
            merged.pop(key, None)
        elif value is not None or "ignores-nulls" not in ON:
            merged[key] = merge(merged.get(key), value)
    return merged


def choose(view):
    board = {hole: face for hole, face in view["board"].items() if face is not None}
    faces = [face for pair in view["hand"] for face in pair]
    pushes = [(hole, face) for hole in board if hole != view["last"] for face in faces]
    if "closed-hole" in ON:
        return view["last"], faces[0]
    if "first-push" in ON:
        return pushes[0]
    if "dodges-lines" in ON:
        shown = list(board.values())
        return max(pushes, key=lambda push: shown.count(board[push[0]]) - shown.count(push[1]))
    return random.choice(pushes)


class Client:
    def __init__(self):
        self.ids = itertools.count(1)
        self.token = self.view = self.last = self.acted = self.seq = None

    def send(self, request):
        ids = {"no-ids": None, "text-ids": f"r{next(self.ids)}"}
        number = next((ids[habit] for habit in ON & set(ids)), next(self.ids))
        text = json.dumps(request if number is None else request | {"id": number})
        self.socket.send(text.encode() if "binary" in ON else text)

    def run(self):
        while True:
            try:
                with connect(os.environ["CUBEMATCH_URL"]) as self.socket:
                    if self.visit():
                        return
            except ConnectionClosed as closed:
                if "stays-away" in ON:
                    time.sleep(60)
                if "quits-on-1012" in ON and closed.rcvd:
                    return
            except InvalidStatus:
                if "tries-once" in ON:
                    raise

    def visit(self):
        """One connection. True once the game is over."""
        self.joining = True
        if "mute" not in ON:
            self.send({"type": "hello", "protocols": [1], "token": self.token})
        if "pipelines" in ON:
            self.send({"type": "join", "room": ROOM})
        while True:
            frame = json.loads(self.socket.recv())
            self.hear(frame)
            if self.view and self.ended(frame):
                return True
            if self.view and not self.joining:
                self.act(self.view)
            if "redials" in ON and frame.get("event") == "push" and "re" in frame:
                return False

    def ended(self, frame):
        if "strict-phases" in ON:
            assert self.view["phase"] in PHASES, "unknown phase"
        if "waits-for-reveal" in ON:
            return frame["type"] == "reveal"
        if "stops-at-result" in ON:
            return "result" in self.view
        return self.view["phase"] == "over"

    def hear(self, frame):
        match frame["type"]:
            case "welcome":
                self.token = None if "forgets-token" in ON else frame["token"]
                if "creates" in ON:
                    self.send({"type": "create", "bot": "easy"})
                if "never-rejoins" in ON and self.view:
                    self.send(self.last)
                elif "pipelines" not in ON:
                    self.send({"type": "join", "room": ROOM})
            case "room":
                self.replace(frame)
            case "diff" | "reveal":
                assert frame["seq"] == self.seq + 1, "the kit broke the order of seq"
                if "strict-fields" in ON:
                    assert set(frame) <= FIELDS, "unknown field"
                patch, self.seq = frame["patch"], frame["seq"]
                self.view = self.view | patch if "shallow" in ON else merge(self.view, patch)
            case "error" if frame["code"] in ("unavailable", "rate_limited"):
                time.sleep(0 if "impatient" in ON else frame.get("retry_ms", 0) / 1000)
                if "never-retries" not in ON:
                    self.send(self.last)
            case "ok":
                assert "wants-diffs" not in ON, "no diff"
            case "error" | "pong":
                pass
            case _:
                assert "strict-types" not in ON, "unknown type"

    def replace(self, frame):
        if "ignores-unasked" in ON and "re" not in frame:
            return
        if "ignores-lower-seq" in ON and frame["seq"] < (self.seq or 0):
            return
        self.view = merge(self.view, frame["view"]) if "merges-rooms" in ON else frame["view"]
        self.seq = frame["seq"]
        if self.joining and self.last:
            if "chooses-again" in ON:
                self.acted = None
            elif "renumbers" in ON:
                self.send(self.last | {"ply": self.view["ply"]})
            elif "never-resends" not in ON:
                self.send(self.last)
        self.joining = False

    def act(self, view):
        seat = 1 if "always-guest" in ON else view["seat"]
        if view.get("turn") != seat or self.acted == (view["ply"], view["phase"]):
            return
        self.acted = view["ply"], view["phase"]
        request = {"type": "push", "room": ROOM, "ply": view["ply"]}
        if view["phase"] == "calling":
            if "never-calls" in ON:
                return
            request["type"] = "match"
        elif view["phase"] == "opening":
            request["hole"] = "a1"
        else:
            request["hole"], request["face"] = choose(view)
        if "no-ply" in ON:
            del request["ply"]
        if "resigns" in ON:
            request["type"] = "resign"
        while "floods" in ON:
            self.send({"type": "ping"})
        self.last = request
        self.send(request)
        if "calls-blindly" in ON:
            self.send({"type": "match", "room": ROOM})


if __name__ == "__main__":
    client = Client()
    client.run()
    if "chatty" in ON:
        print('{not JSON\n{"level": "info"}', json.dumps(client.view, indent=2), "Bye!", sep="\n")
    else:
        print("\x1b[2Jjunk" if "junk" in ON else json.dumps(client.view), flush=True)
    if "lingers" in ON:
        time.sleep(60)
    sys.exit(3 if "exits-3" in ON else 0)
