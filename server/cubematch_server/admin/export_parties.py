"""What a player's parties hold on them. It has no party's code, which would let its reader in."""

from cubematch_server.admin.access import Access, as_datetime, outcome
from cubematch_server.parties.filed_games import PAGE, FiledGames
from cubematch_server.parties.lists import PARTY_LIST
from cubematch_server.parties.party import PARTY, Pairing, Party
from cubematch_server.players.player import Player
from cubematch_server.runtime.batches import in_batches


async def parties_of(access: Access, player: Player) -> object:
    listing = await access.records(PARTY_LIST).get(player.id) or ()
    parties = await in_batches(access.records(PARTY).get, [one.code for one in listing])
    return [
        {
            "came": as_datetime(listed.at),
            "format": party.rules.format,
            "phase": party.phase,
            "hosting": party.host == player.id,
            "removed": player.id in party.unwelcome,
            "as_player": await _as_player(access, party, party.index_of(player.id)),
        }
        for listed, party in zip(listing, parties, strict=True)
        if party
    ]


async def _as_player(access: Access, party: Party, index: int | None) -> object:
    if index is None:
        return None
    member, filed = party.members[index], FiledGames(access.runtime)
    pages = [await filed.page(party, page) for page in range(party.dealt // PAGE + 1)]
    return {
        "name": member.name,
        "picture": member.picture,
        "away": member.away,
        "points": member.points,
        "lines": member.lines,
        "byes": member.byes,
        "games": [
            _game(party, game, game.players.index(index))
            for page in pages
            for game in page
            if index in game.players
        ],
    }


def _game(party: Party, game: Pairing, seat: int) -> object:
    opponent, result = party.members[game.players[1 - seat]], game.result
    return {
        "round": game.round,
        "opponent": None if opponent.gone else opponent.id,
        "result": result and outcome(result.winner, seat),
        "reason": result and result.reason,
        "ended": result and as_datetime(result.ended),
    }
