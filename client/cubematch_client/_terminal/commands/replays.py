"""`cubematch replay`: check a finished game, and step through it or save it."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace
from rich.text import Text

from cubematch_client import MIRROR, BadReplay, Participant, Reason, RecordedPush, SavedGame
from cubematch_client._terminal.exits import Failed
from cubematch_client._terminal.game import commentary, drawing
from cubematch_client._terminal.game.replay_files import read, save
from cubematch_client._terminal.game.views import is_house_bot
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.signing_in import sign_in
from cubematch_client._terminal.wording.text import (
    bold,
    face,
    known_as,
    phrase,
    terms,
    when,
)
from cubematch_client._terminal.wording.words import command, spellings
from cubematch_protocol.board import Position
from cubematch_protocol.replay import positions
from cubematch_protocol.replay_check import CheckedRound, Flaw, check

Page = list[Text | None]


async def replay(session: Session, source: str, save_as: Path | None) -> None:
    try:
        game = await _fetch(session, source) if _is_link(source) else read(Path(source))
        rounds = check(game)
    except BadReplay as bad:
        reason = phrase(f"flaw.{bad.flaw}", round=bad.round, push=bad.push, detail=bad.detail)
        if source.endswith(".jsonl") and bad.flaw in (Flaw.MALFORMED, Flaw.TOO_BIG):
            reason = phrase("replay.many_games")
        raise Failed(phrase("replay.refused", source=source, reason=reason)) from None
    screen, names = session.screen, player_names(game.players)
    screen.say(
        "replay.title", first=names[0], second=names[1], terms=terms(game.mode), at=when(game.ended)
    )
    screen.say("replay.checked")
    if save_as:
        save(session, game, save_as)
        return
    pages = list(_pages(game, rounds, names))
    if sys.stdout.isatty() and session.keyboard.is_terminal:
        await _step_through(session, pages)
    else:
        for page in pages:
            screen.show(*page)


def player_names(players: Sequence[Participant]) -> list[str]:
    """By seat. An exported game names nobody, while any other leaves out only a deleted player."""
    if any(player.name for player in players):
        return [known_as(player) for player in players]
    return [
        known_as(player if is_house_bot(player) else replace(player, name=_numbered(seat)))
        for seat, player in enumerate(players)
    ]


def _numbered(seat: int) -> str:
    return phrase("unnamed_player", number=seat + 1).plain


def _is_link(source: str) -> bool:
    return bool(re.search(r"://|#\w+=", source))


async def _fetch(session: Session, link: str) -> SavedGame:
    key = session.read_link(link, "replay")
    client = await sign_in(session)
    await session.learn_theme()
    return await client.replay(key)


async def _step_through(session: Session, pages: list[Page]) -> None:
    session.choices = lambda: spellings("back", "quit")
    at = 0
    while at < len(pages):
        session.screen.show(*pages[at])
        session.screen.say("replay.keys", step=at + 1, steps=len(pages))
        line = await session.answer()
        if line is None or command(line) == "quit":
            return
        if line.isdecimal():
            at = min(max(int(line), 1), len(pages)) - 1
        elif command(line) == "back":
            at = max(at - 1, 0)
        elif not line:
            at += 1


def _pages(game: SavedGame, rounds: list[CheckedRound], names: list[str]) -> Iterator[Page]:
    for number, (saved, checked) in enumerate(zip(game.rounds, rounds, strict=True), 1):
        for step, position in enumerate(positions(saved)):
            push, last = saved.pushes[step - 1] if step else None, step == len(saved.pushes)
            page: Page = [None, bold(_heading(push, step, number, names))]
            page += _sides(position, push, checked if last else None, names)
            if last or not step:
                page += commentary.cards(names, checked.cards)
            if last:
                page += _ending(game, checked, names, final=number == len(rounds))
            elif push:
                page.append(drawing.hand(position.hand(), "told.hand", name=names[1 - push.seat]))
            yield page


def _heading(push: RecordedPush | None, step: int, number: int, names: list[str]) -> Text:
    if push is None:
        return phrase("replay.dealt", round=number)
    name, hole = names[push.seat], push.hole
    if push.face is None:
        told = phrase("told.opened", name=name, hole=hole)
    else:
        told = phrase("told.pushed", name=name, hole=hole, face=face(push.face))
    return phrase("replay.push", push=step, told=told)


def _sides(
    position: Position, push: RecordedPush | None, ended: CheckedRound | None, names: list[str]
) -> Iterator[Text | None]:
    for seat in (0, 1):
        pushed = None if push is None else push.hole if push.seat == seat else MIRROR[push.hole]
        line = ended.line.holes if ended and ended.line and ended.line.seat == seat else ()
        yield from (None, phrase("told.side", name=names[seat]))
        yield drawing.board(position.board(seat), pushed, line)
    yield None


def _ending(
    game: SavedGame, checked: CheckedRound, names: list[str], *, final: bool
) -> Iterator[Text]:
    result, ending = game.result, checked.ending
    # A player can resign in place of calling, and then the line counts for nothing.
    resigned = final and result.reason == Reason.RESIGN
    if resigned and ending and (result.score is None or result.score != ending.score):
        ending = None
    if ending and checked.line:
        yield commentary.call(names, checked.line.seat, checked.line.character)
    if ending and ending.score:
        yield commentary.round_verdict(names, ending.reason, ending.winner)
    if points := (ending or result).score:
        yield commentary.score(names, points)
    if final:
        yield commentary.verdict(names, result.reason, result.winner)
