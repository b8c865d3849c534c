"""The commands that print a list: the lobby, the leaderboard and your history."""

from contextlib import aclosing

from rich.text import Text

from cubematch_client import Ladder, Lobby, PastGame, Ranked, Reason
from cubematch_client._terminal.commands import careers
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.signing_in import sign_in
from cubematch_client._terminal.wording.text import (
    bold,
    columns,
    known_as,
    phrase,
    pictured,
    plain,
    rating,
    terms,
    when,
)
from cubematch_client._terminal.wording.words import in_language, template

GAMES_A_PAGE = 10


async def lobby(session: Session, live: bool) -> None:
    client, shown = await sign_in(session), None
    await session.learn_theme()
    async with aclosing(client.lobby()) as lobbies:
        async for now in lobbies:
            if now != shown:
                _show_lobby(session, shown := now)
            if not live:
                return


def _show_lobby(session: Session, now: Lobby) -> None:
    screen = session.screen
    if screen.as_json:
        screen.dump(tables=now.tables, pools=now.pools, bots=now.bots)
        return
    screen.show(None, bold(phrase("lobby.tables" if now.tables else "lobby.no_tables")))
    screen.show(
        *columns(
            [(one.room, pictured(one), terms(one.mode, one.turn_seconds)) for one in now.tables]
        )
    )
    if now.tables:
        screen.say("lobby.join", link=session.address.invite(now.tables[0].room))
    screen.say("lobby.host", command=session.with_server("play --open"))
    screen.show(None, bold(phrase("lobby.queue" if now.pools else "lobby.no_queue")))
    for pool in now.pools:
        kind = terms(pool.mode, pool.turn_seconds)
        counts = {"lobby.people": pool.people, "lobby.bots": pool.bots}
        waiting = Text(", ").join(phrase(key, count=n) for key, n in counts.items() if n)
        screen.say("lobby.pool", terms=kind, waiting=waiting)
    screen.say("lobby.quick", command=session.with_server("play --quick"))
    if now.bots:
        rows = [(pictured(bot), "" if bot.rating is None else rating(bot)) for bot in now.bots]
        screen.show(None, bold(phrase("lobby.online_bots")), *columns(rows))
        screen.say("lobby.challenge", command=session.with_server("play --challenge NAME"))


async def leaderboard(session: Session, ladder: Ladder) -> None:
    screen, client = session.screen, await sign_in(session)
    players = await client.leaderboard(ladder=ladder)
    anchors = await client.anchors() if ladder == "bots" else ()
    if screen.as_json:
        screen.dump(players=players, anchors=anchors)
        return
    rows = [_ranked(place, one, client.player.id) for place, one in enumerate(players, 1)]
    for anchor in anchors:
        # A house bot takes no place, and stands above the first player that it outrates.
        at = next((at for at, row in enumerate(rows) if row[2] < anchor.rating), len(rows))
        name = plain(template(f"/bots.{anchor.bot}", "ladder.house_bot"))
        rows.insert(at, ("", name, anchor.rating, phrase("ladder.anchor")))
    screen.show(bold(phrase(f"ladder.{ladder}")), *columns(rows))
    if not players:
        screen.say("ladder.empty")
    if (ladder == "bots") == client.player.bot and (career := await client.career()):
        screen.show(None, *careers.rank(career))


def _ranked(place: int, player: Ranked, you: str) -> tuple[str, Text, int, Text]:
    name = plain(in_language(player.name))
    if player.id == you:
        name = phrase("ladder.you", name=name)
    return f"{place:2}.", name, player.rating, phrase("ladder.games", count=player.games)


async def history(session: Session, page: int) -> None:
    screen, client = session.screen, await sign_in(session)
    first, games = (page - 1) * GAMES_A_PAGE, []
    async with aclosing(client.history()) as past:
        async for game in past:
            games.append(game)
            if len(games) > first + GAMES_A_PAGE:
                break
    shown = games[first : first + GAMES_A_PAGE]
    more = len(games) > first + GAMES_A_PAGE
    if screen.as_json:
        screen.dump(games=shown, more=more)
        return
    if not shown:
        screen.say("history.no_page" if games else "history.empty", page=page)
        return
    for game, row in zip(shown, columns(list(map(_summary, shown))), strict=True):
        screen.show(row, Text(f"    {session.address.link('replay', game.key)}", "dim"))
    screen.show(None, phrase("history.replay"))
    if any(game.opponent for game in shown):
        screen.say("friends.to_challenge", command=session.with_server("play --friend NAME"))
    if more:
        screen.say("history.older", command=session.with_server(f"history --page {page + 1}"))


def _summary(game: PastGame) -> tuple[object, ...]:
    result, other = game.result, 1 - game.seat
    name = known_as(game.players[other])
    no_winner = "unfinished" if result.reason == Reason.IDLE else "drawn"
    outcome = {None: no_winner, game.seat: "won"}.get(result.winner, "lost")
    told = phrase(f"history.{outcome}", name=name)
    if result.score:
        told.append(" ").append(_score(result.score, other if outcome == "lost" else game.seat))
    how = f"history.by.{result.reason}"
    notes = [phrase(f"{how}.{outcome}", how, "history.by.other")]
    notes += [phrase("history.rated")] if game.rated else []
    return when(game.ended), told, Text(", ").join(notes)


def _score(points: tuple[int, int], first: int) -> str:
    return f"{points[first]}:{points[1 - first]}"
