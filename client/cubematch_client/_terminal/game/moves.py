"""From a typed line to a move. Whether a move is legal is for the server to say."""

import re
import unicodedata
from collections.abc import Iterator

from cubematch_client import HOLES, Code, Move, Phase, View, legal_moves
from cubematch_client._terminal.exits import Unclear
from cubematch_client._terminal.wording import words
from cubematch_client._terminal.wording.letters import fold
from cubematch_client._terminal.wording.text import face, faces, phrase, refusal
from cubematch_protocol.board import OPENING_HOLE

_HOLE = re.compile(r"[a-z]\d+")


def example(view: View) -> str:
    """A move that would work if it were typed now."""
    moves = legal_moves(view)
    hole, character = moves[len(moves) // 2]
    return hole if character is None else spelt(view, hole, character)


def spelt(view: View, hole: str, character: int) -> str:
    """A push as it can be typed."""
    held, name = _held(view), words.characters()[character].lower()
    if name[0].isalnum() and _named(name, held) == [character]:
        return f"{hole} {name}"
    return f"{hole} #{held.index(character) + 1}"


def read_move(line: str, view: View) -> Move:
    """Read `c3 fox`: in any case, in either order, with any prefix that fits one face in hand."""
    if not legal_moves(view):
        raise Unclear(refusal(Code.WRONG_PHASE if view.turn == view.seat else Code.NOT_YOUR_TURN))
    typed, held = _tidy(line), _held(view)
    # A theme's name may look like a hole, or hold one: R2D2 alone is not R2 into d2.
    if typed in (_tidy(words.characters()[character]) for character in held):
        raise Unclear(phrase("which_hole", example=example(view)))
    for hole, name in _readings(typed):
        if _named(name, held):
            return Move(hole, _face(name, hole, held))
    holes = _HOLE.findall(typed)
    name = _tidy(_HOLE.sub(" ", typed))
    if len(holes) > 1:
        raise Unclear(phrase("one_hole", example=example(view)))
    if holes and holes[0] not in HOLES:
        raise Unclear(phrase("no_such_hole", hole=holes[0]))
    if view.phase == Phase.OPENING:
        if name:
            raise Unclear(phrase("opening_has_no_face", hole=OPENING_HOLE))
        return Move(holes[0] if holes else OPENING_HOLE)
    if not holes:
        key = "which_hole" if _named(name, held) else "not_a_move"
        raise Unclear(phrase(key, example=example(view)))
    if not name:
        raise Unclear(phrase("which_face", hole=holes[0], faces=faces(held)))
    return Move(holes[0], _face(name, holes[0], held))


def characters_named(typed: str) -> list[int]:
    """Those of all the characters that a name, or its start, could mean."""
    return _named(_tidy(typed), list(range(len(words.characters()))))


def _held(view: View) -> list[int]:
    return [character for pair in view.hand or () for character in pair]


def _readings(typed: str) -> Iterator[tuple[str, str]]:
    """Each way to take a hole off one end, those with a space beside the hole first."""
    for pattern in (
        r"(?P<hole>\w\d) (?P<name>.+)",
        r"(?P<name>.+) (?P<hole>\w\d)",
        r"(?P<hole>\w\d)(?P<name>[^\d ].*)",
        r"(?P<name>.*\S)(?P<hole>\w\d)",
    ):
        if (found := re.fullmatch(pattern, typed)) and found["hole"] in HOLES:
            yield found["hole"], found["name"]


def _face(name: str, hole: str, held: list[int]) -> int:
    match _named(name, held):
        case []:
            meant = _named(name, list(range(len(words.characters()))))
            shown = face(meant[0]) if len(meant) == 1 and name[0] != "#" else f'"{name}"'
            raise Unclear(phrase("face_not_held", face=shown, faces=faces(held)))
        case [character]:
            return character
        case several:
            by_place = f"{hole} #{held.index(several[0]) + 1}"
            either = faces(several, "or")
            raise Unclear(phrase("face_unclear", typed=f'"{name}"', faces=either, example=by_place))


def _named(typed: str, characters: list[int]) -> list[int]:
    """Those of the characters that the typed words fit best."""
    if re.fullmatch("#[1-6]", typed):
        return characters[int(typed[1]) - 1 :][:1]
    names, loose = words.characters(), _loose(typed)
    if exact := [c for c in characters if _tidy(names[c]) == _tidy(typed)]:
        return exact
    if not loose:
        return []
    # Max means Max, even from a player who holds only Maxi.
    if loose in map(_loose, names):
        return [c for c in characters if _loose(names[c]) == loose]
    starting = [c for c in characters if _loose(names[c]).startswith(loose)]
    return starting or [c for c in characters if f" {loose}" in _loose(names[c])]


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text.lower()).replace(",", " ").split())


def _loose(text: str) -> str:
    """With no accents or punctuation: `Mr. O'Żółw-Jr` is `mr ozolw jr`."""
    letters = fold(text).replace("'", "")
    spaced = (" " if unicodedata.category(c).startswith("P") else c for c in letters)
    return " ".join("".join(spaced).split())
