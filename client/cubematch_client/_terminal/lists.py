"""The commands that print a list: the lobby, the leaderboard and your history."""

from contextlib import aclosing

from rich.text import Text

from cubematch_client import Ladder, Lobby, PastGame, Reason
from cubematch_client._terminal.signing_in import sign_in
from cubematch_client._terminal.text import (
    bold,
    columns,
    known_as,
    phrase,
    pictured,
    plain,
    terms,
    when,
)
from cubematch_client._terminal.visit import Visit
from cubematch_client._terminal.words import in_language

GAMES_A_PAGE = 10


async def lobby(visit: Visit, live: bool) -> None:
    client, shown = await sign_in(visit), None
    await visit.learn_theme()
    async with aclosing(client.lobby()) as lobbies:
        async for now in lobbies:
            if now != shown:
                _show_lobby(visit, shown := now)
            if not live:
                return


def _show_lobby(visit: Visit, now: Lobby) -> None:
    screen = visit.screen
    screen.show(None, bold(phrase("lobby.tables" if now.tables else "lobby.no_tables")))
    screen.show(
        *columns(
            [(one.room, pictured(one), terms(one.mode, one.turn_seconds)) for one in now.tables]
        )
    )
    if now.tables:
        screen.say("lobby.join", link=visit.address.invite(now.tables[0].room))
    screen.say("lobby.host", command=visit.hint("play --open"))
    screen.show(None, bold(phrase("lobby.queue" if now.pools else "lobby.no_queue")))
    for pool in now.pools:
        kind = terms(pool.mode, pool.turn_seconds)
        counts = {"lobby.people": pool.people, "lobby.bots": pool.bots}
        waiting = Text(", ").join(phrase(key, count=n) for key, n in counts.items() if n)
        screen.say("lobby.pool", terms=kind, waiting=waiting)
    screen.say("lobby.quick", command=visit.hint("play --quick"))


async def leaderboard(visit: Visit, ladder: Ladder) -> None:
    screen, client = visit.screen, await sign_in(visit)
    screen.show(bold(phrase(f"ladder.{ladder}")))
    rows: list[tuple[object, ...]] = []
    for place, one in enumerate(await client.leaderboard(ladder=ladder), 1):
        name = plain(in_language(one.name))
        if one.id == client.player.id:
            name = phrase("ladder.you", name=name)
        rows.append((f"{place:2}.", name, one.rating, phrase("ladder.games", count=one.games)))
    screen.show(*columns(rows) or [phrase("ladder.empty")])


async def history(visit: Visit, page: int) -> None:
    screen, client = visit.screen, await sign_in(visit)
    first, games = (page - 1) * GAMES_A_PAGE, []
    async with aclosing(client.history()) as past:
        async for game in past:
            games.append(game)
            if len(games) > first + GAMES_A_PAGE:
                break
    shown = games[first : first + GAMES_A_PAGE]
    if not shown:
        screen.say("history.no_page" if games else "history.empty", page=page)
        return
    for game, row in zip(shown, columns(list(map(_summary, shown))), strict=True):
        screen.show(row, Text(f"    {visit.address.link('replay', game.key)}", "dim"))
    screen.show(None, phrase("history.replay"))
    if any(game.opponent for game in shown):
        screen.say("friends.to_challenge", command=visit.hint("play --friend NAME"))
    if games[first + GAMES_A_PAGE :]:
        screen.say("history.older", command=visit.hint(f"history --page {page + 1}"))


def _summary(game: PastGame) -> tuple[object, ...]:
    result, other = game.result, 1 - game.seat
    no_winner = "unfinished" if result.reason == Reason.IDLE else "drawn"
    outcome = {None: no_winner, game.seat: "won"}.get(result.winner, "lost")
    told = phrase(f"history.{outcome}")
    if result.score:
        told.append(f" {result.score[game.seat]}:{result.score[other]}")
    notes = [phrase(f"history.by.{result.reason}", "history.by.other")]
    notes += [phrase("history.rated")] if game.rated else []
    return when(game.ended), known_as(game.players[other]), told, Text(", ").join(notes)
