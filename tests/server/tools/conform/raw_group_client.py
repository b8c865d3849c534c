"""The raw client, taught the kit's optional groups. An argument switches on a fault or a habit."""

import hashlib
import json
import os

from raw_client import ON, choose, merge
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

GROUP = os.environ["CUBEMATCH_GROUP"]
QUIET_SECONDS = 2


class Client:
    def __init__(self):
        self.room = os.environ.get("CUBEMATCH_ROOM")
        self.token = self.view = self.acted = self.party = self.unanswered = None
        self.rematched = self.offered = False
        self.seals, self.honest = {}, True

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, "id": kind, **fields}))
        self.unanswered = kind

    def run(self):
        while not self.done():
            try:
                with connect(os.environ["CUBEMATCH_URL"], close_timeout=0) as self.socket:
                    self.acted = None
                    self.send("hello", protocols=[1], token=self.token, bot="is-a-bot" in ON)
                    while not self.done():
                        self.hear(json.loads(self.receive()))
            except (ConnectionClosed, TimeoutError):
                pass

    def receive(self):
        asking = self.unanswered and "pings-only-when-idle" in ON
        if GROUP != "silence" or asking or "never-pings" in ON:
            return self.socket.recv()
        try:
            return self.socket.recv(QUIET_SECONDS)
        except TimeoutError:
            self.socket.send('{"type":"ping"}')
            return self.socket.recv(QUIET_SECONDS)

    def done(self):
        if not self.view or self.view["phase"] != "over" or "plays-one-game" in ON:
            return self.view and self.view["phase"] == "over"
        if GROUP == "rematch":
            return self.rematched or ("rematch_ended" in self.view and "waits-for-ever" not in ON)
        return GROUP != "party" or self.party["phase"] == "over"

    def hear(self, frame):
        if "awaits-ok" in ON and self.unanswered == "queue" and "re" not in frame:
            return
        if "re" in frame:
            self.unanswered = None
        match frame:
            case {"type": "welcome", "token": token}:
                returning, self.token = self.token, token
                self.enter(returning)
            case {"type": "unqueued"} if "ignores-unqueued" not in ON:
                self.send("queue")
            case {"type": "error", "code": "already_playing", "room": room}:
                if "ignores-already-playing" not in ON:
                    self.send("join", room=room)
            case {"type": "error"}:
                assert "dies-of-refusals" not in ON, "refused"
            case {"type": "party"}:
                self.party = frame
            case {"type": "room"} if "re" in frame or "ignores-unasked" not in ON:
                self.rematched |= GROUP == "rematch" and frame["room"] != self.room
                self.room = frame["room"]
                self.see(frame["view"], frame)
            case {"type": "diff" | "reveal", "room": room} if room == self.room:
                self.see(merge(self.view, frame["patch"]), frame)

    def enter(self, returning):
        if GROUP == "party" and not (returning and "rejoins-only-the-room" in ON):
            self.send("join_party", party=os.environ["CUBEMATCH_PARTY"])
        elif self.room:
            self.send("join", room=self.room)
        elif not (returning and "queues-once" in ON):
            self.send("queue", **({"mode": "points"} if "wants-points" in ON else {}))

    def see(self, view, frame):
        self.view = view
        self.check_seal(view)
        if GROUP == "rematch" and view["phase"] == "over" and not self.rematched:
            self.play_again(view, frame)
        elif view.get("turn") == view["seat"] and self.acted != (now := self.moment()):
            self.acted = now
            if view["phase"] == "calling":
                self.send("match", room=self.room)
            else:
                hole, face = ("a1", None) if view["phase"] == "opening" else choose(view)
                self.send("push", room=self.room, ply=view["ply"], hole=hole, face=face)

    def moment(self):
        return self.room, self.view["ply"], self.view["phase"]

    def play_again(self, view, frame):
        unseen = ("skips-replies" in ON and "re" in frame) or (
            "reads-only-diffs" in ON and frame["type"] == "room"
        )
        if "next_room" in view and not unseen and "never-moves-on" not in ON:
            self.send("join", room=view["next_room"])
        elif not self.offered and "plays-one-game" not in ON:
            self.offered = True
            self.send("rematch", room=self.room)

    def check_seal(self, view):
        first = self.seals.setdefault(0 if "keeps-one-seal" in ON else view["round"], view["seal"])
        if result := view.get("result"):
            seal = view["seal"] if "trusts-later-seals" in ON else first
            sealed = hashlib.sha256(result["deal"].encode()).hexdigest() == seal
            shown = json.loads(result["deal"])["cards"] == result["cards"]
            holds = (sealed or "skips-the-hash" in ON) and (shown or "skips-the-cards" in ON)
            self.honest = holds and (self.honest or "judges-the-last-round" in ON)


client = Client()
client.run()
print(json.dumps(client.view))
if "silent-on-the-seal" not in ON:
    print("seal holds" if client.honest else "seal broken")
