"""What each seat should have seen at each step of a game, rebuilt from its deals and pushes."""

import json

from tests.chaos.records import Verdict
from tests.chaos.referee import Illegal, Referee

_POINTS_TO_WIN, _DRAWS_TO_END = 5, 3

_STAGES = {"between": 1, "over": 2}
_STOPPED = {"turn": None, "hand": None, "fill": None, "line": None}
_SCORES = {"score", "series"}


class Truth:
    """A step is (round, ply, stage), and a game's steps come in that order."""

    def __init__(self, table, earlier_wins):
        self.lines = [0, 0]
        """How many each seat has made."""
        self._table = table
        self._steps, self._numbers = {}, {}
        self._ply, self._score, self._wins, self._draws = 0, [0, 0], earlier_wins, 0
        result, rounds = table.final["result"], rounds_of(table)
        if any(rounds[-1][name] != result[name] for name in ("deal", "pushes")):
            raise Illegal("its replay ends in another round")
        first = rounds[0]["pushes"]
        self._starter = first[0]["seat"] if first else last_turn(table).get("turn", 0)
        for number, played in enumerate(rounds):
            referee = self._replay(number, played)
            gave_up = result["reason"] in ("resign", "timeout", "aborted")
            if number == len(rounds) - 1 and gave_up:
                ending, last = self._forfeit(referee, result), True
            elif number == len(rounds) - 1 and result["reason"] == "time_up" and table.party:
                ending, last = self._time_up(number, referee, played), True
            else:
                ending, last = self._reveal(referee)
            if last != (number == len(rounds) - 1):
                raise Illegal(
                    f"at {self._score} in round {number}, it must {'end' if last else 'go on'}"
                )
            self._stop(number, referee, played, ending, "over" if last else "between")
        self._end = max(self._steps)

    def judge(self, seat, views, *, watching=False):
        """The first thing that is amiss in a seat's views: the rest would only follow from it."""
        reached = (0, 0, 0)
        for view in views:
            number = self._numbers.get(view.get("seal"), reached[0])
            at = (number, view["ply"], _STAGES.get(view["phase"], 0))
            if at < reached or at not in self._steps:
                yield Verdict.MISSING, f"seat {seat} saw step {reached}, then {at}, of {self._end}"
                return
            reached = at
            if wrong := self._wrong_fields(seat, view, self._steps[at][seat], watching):
                verdict = Verdict.SCORE if _SCORES.issuperset(wrong) else Verdict.WRONG
                yield verdict, f"seat {seat} at ply {view['ply']}: {', '.join(wrong)}"
                return
        if reached != self._end:
            yield Verdict.HUNG, f"seat {seat} never saw the ending"

    def _replay(self, number, played):
        referee = Referee(played["deal"], (self._starter + number) % 2)
        self._numbers[referee.seal] = number
        self._steps[number, self._ply, 0] = [self._view(referee, seat) for seat in (0, 1)]
        for push in played["pushes"]:
            referee.push(**push)
            self._ply += 1
            self._steps[number, self._ply, 0] = [self._view(referee, seat) for seat in (0, 1)]
        self.lines[referee.turn] += bool(referee.lines)
        return referee

    def _time_up(self, number, referee, played):
        """A line that was waiting is called first, and may not have ended the game."""
        if referee.reveal():
            ending, last = self._reveal(referee)
            if last:
                raise Illegal("it was decided before its time was up")
            self._stop(number, referee, played, ending, "between")
        return {"reason": "time_up"}

    def _forfeit(self, referee, result):
        if self._ply < 2:
            why = {name: result[name] for name in ("cause", "by") if name in result}
            return {"reason": "aborted"} | why
        if result["reason"] == "timeout" and not referee.reveal():
            return {"reason": "timeout", "winner": 1 - referee.turn}
        for number, seat in enumerate(self._table.seats):
            if seat.gave_up == "resign" and result.get("winner") != number:
                return {"reason": "resign", "winner": 1 - number}
        raise Illegal(f"nothing that its players did leads to `{result['reason']}`")

    def _reveal(self, referee):
        """Score a round. Gives its ending, and whether that is the game's."""
        if not (reveal := referee.reveal()):
            raise Illegal(f"a round ends at ply {self._ply}, with no line")
        score, ending = self._score, {"reason": reveal.reason}
        self._draws = 0 if referee.lines else self._draws + 1
        if referee.lines:
            score[reveal.winner] += reveal.points
            ending |= {"winner": reveal.winner, "caller": referee.turn}
            ending |= {"character": referee.character(), "line": referee.lines}
        elif self._draws == _DRAWS_TO_END and score[0] != score[1]:
            ending["winner"] = score.index(max(score))
        decided = max(score) >= _POINTS_TO_WIN or self._draws == _DRAWS_TO_END
        return ending, decided or self._table.mode == "classic"

    def _stop(self, number, referee, played, ending, phase):
        if phase == "over":
            self._wins = counted(self._wins, ending)
        shown = {"cards": referee.cards, "deal": played["deal"], "pushes": played["pushes"]}
        self._steps[number, self._ply, _STAGES[phase]] = [
            self._view(referee, seat)
            | _STOPPED
            | {"phase": phase, "result": ending | shown | {"other_side": referee.board(1 - seat)}}
            for seat in (0, 1)
        ]

    def _view(self, referee, seat):
        points = self._table.mode == "points"
        return referee.view(seat) | {
            "seat": seat,
            "result": None,
            "cards": referee.cards[seat] if points else None,
            "score": list(self._score) if points else None,
            "series": self._wins if any(self._wins) else None,
        }

    def _wrong_fields(self, seat, view, wanted, watching):
        if view["phase"] == "waiting" and not view["ply"]:
            wanted = dict.fromkeys(wanted) | {"phase": "waiting", "seat": 0}
        wanted = _with_line_of(view, wanted) | {"mode": self._table.mode, "watching": None}
        if wanted["result"]:
            wanted["result"] = _with_line_of(view.get("result", {}), wanted["result"])
        if watching:
            wanted = as_watched(wanted)
        wrong = [name for name, value in wanted.items() if view.get(name) != value]
        seated = zip(view["players"], self._table.seats, strict=False)
        return wrong + ["players" for shown, one in seated if shown["id"] != one.player]


def _with_line_of(shown, wanted):
    """One push can make two lines, and either will do."""
    lines = wanted.get("line") or ()
    return wanted | {"line": shown["line"]} if shown.get("line") in lines else wanted


def as_watched(view):
    return view | {"watching": True, "cards": None, "watch_key": None}


def counted(wins, result):
    """The running score, once this result is in it."""
    return [won + (result.get("winner") == seat) for seat, won in enumerate(wins)]


def rounds_of(table):
    return table.rounds or [table.final["result"]]


def last_turn(table):
    """The newest view that anyone had of a turn, or an empty one."""
    try:
        turns = [view for seat in table.seats for _, view in views_of(seat) if "turn" in view]
    except Illegal:
        turns = []
    return max(turns, key=lambda view: (view["ply"], view.get("deadline", 0)), default={})


def views_of(seat):
    """Each (seq, view) that a player's frames gave them."""
    view = seq = None
    for frame in (json.loads(bytes(raw)) for raw in seat.frames):
        if frame["type"] == "room":
            view = frame["view"]
        elif view and frame["seq"] == seq + 1:
            view = _merged(view, frame["patch"])
        else:
            raise Illegal(f"seq {frame['seq']} came after {seq}")
        seq = frame["seq"]
        yield seq, view


def _merged(old, patch):
    if not isinstance(patch, dict):
        return patch
    old = old if isinstance(old, dict) else {}
    new = old | {key: _merged(old.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in new.items() if value is not None}
