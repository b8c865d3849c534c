"""A party's frames, of any size, for a big screen whose server has no such crowd."""

import json
from itertools import cycle, islice

NOW = 1_800_000_000_000
CODE = "WMWMWMWM"
"""The widest letters."""

NAMES = (
    "Ola", "Franciszek", "Zosia", "Jan", "Maja", "Aleksandra W.", "Kuba", "Lena", "Staś", "Hania",
    "Oliver", "Amelia", "Noah", "Isla", "Leo", "Freya", "Łucja", "Antek", "Pola", "Ignacy", "Mia",
    "Theo", "Julka", "Max", "Iga", "Sam", "Nela", "Tymek", "Ruby", "Wojtek", "Szczęśliwa Wiewiórka",
)  # fmt: skip


def standings(count):
    return [
        {
            "id": f"p_{index}",
            "name": name,
            "picture": index * 7 % 15,
            "place": index + 1,
            "points": 8 - index * 8 // count,
            "played": 4,
            "lines": 3 - index * 4 // count,
            "opponent_points": 12,
            "state": "playing",
        }
        for index, name in enumerate(islice(cycle(NAMES), count))
    ]


def steal(ended):
    cards = [[1, 2], [6, 4]]
    return {
        "reason": "steal",
        "ended": ended,
        "winner": 1,
        "caller": 0,
        "character": 6,
        "cards": cards,
    }


def party(count, phase, results=(), **fields):
    """`results` are those of the first games."""
    games = [
        {"number": number, "players": [2 * number, 2 * number + 1], "round": 3}
        for number in range(0 if phase == "waiting" else count // 2)
    ]
    for game, result in zip(games, results, strict=False):
        game["result"] = result
    by_phase = {
        "waiting": {},
        "playing": {"round": 3, "ends": NOW + 252_000},
        "over": {"round": 4, "results_key": "k" * 22},
    }
    terms = {"format": "rounds", "mode": "classic", "minutes": 10, "rounds": 5}
    frame = {"type": "party", "party": CODE, "phase": phase, "now": NOW, **terms, **by_phase[phase]}
    return frame | {"standings": standings(count), "games": games} | fields


async def open_big_screen(page):
    """Of a party that the page hosts, and the test speaks for. Gives the way to send a frame."""
    link = {}

    def send(frame):
        link["socket"].send(json.dumps(frame | {"host": link["host"]}))

    def go_between(socket):
        server, link["socket"] = socket.connect_to_server(), socket

        def on_request(text):
            request = json.loads(text)
            if request["type"] == "follow_party":
                send(party(0, "waiting", re=request["id"]))
            else:
                server.send(text)

        def on_frame(text):
            frame = json.loads(text)
            if frame["type"] == "welcome":
                link["host"] = frame["player"]["id"]
            socket.send(json.dumps(frame | {"now": NOW} if "now" in frame else frame))

        socket.on_message(on_request)
        server.on_message(on_frame)

    await page.route_web_socket("**/ws", go_between)
    await page.goto(f"{page.url}?again#screen={CODE}")
    await page.locator("#screen").wait_for()
    return send
