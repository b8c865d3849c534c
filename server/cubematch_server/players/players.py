"""Guests, and their tokens."""

import hashlib
import hmac
import math
import re
import secrets
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from cubematch_protocol.errors import Code, Refused
from cubematch_server.players import names
from cubematch_server.players.player import PLAYER, Player
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import Settings, ms

_ID = re.compile(r"p_[\w-]{12}", re.ASCII)

# A token begins with its player's id, so that it needs no index to find the player.
_TOKEN = re.compile(rf"({_ID.pattern})\.[\w-]{{32}}", re.ASCII)


class Players:
    def __init__(self, runtime: Runtime) -> None:
        self.records = runtime.records(
            PLAYER, keep_ms=self._keep_ms, due=lambda one: one.seen if one.deleted else None
        )
        self._clock = runtime.clock
        self._settings = runtime.settings

    async def create_guest(self, name: str | None, *, bot: bool) -> tuple[Player, str]:
        """A new guest, and their token."""
        player_id = f"p_{secrets.token_urlsafe(9)}"
        token, now = new_token(player_id), self._clock.now()
        player = Player(player_id, names.generated(), (hashed(token),), now, name, bot)
        done, _ = await self.records.swap(player_id, None, player)
        assert done, "72 random bits don't repeat"
        return player, token

    async def authenticate(self, token: str, name: str | None, *, bot: bool) -> Player:
        """The player whose token this is, with what they now say of themselves."""
        now = self._clock.now()

        def updated(player: Player) -> Player:
            if not any(hmac.compare_digest(hashed(token), known) for known in player.tokens):
                raise Refused(Code.BAD_TOKEN)
            player = player.declared_bot() if bot else player
            # Coming back renews the record's life, but that need not cost a write every time.
            fresh = now - player.seen < self._keep_ms(player) // 100
            # An older release may have stored a name that this one would drop.
            chosen = name or (player.chosen_name and names.cleaned(player.chosen_name, math.inf))
            if fresh and chosen == player.chosen_name:
                return player
            return replace(player, seen=now, chosen_name=chosen)

        shaped = _TOKEN.fullmatch(token)
        if shaped and (player := await self.records.update(shaped[1], updated)):
            return player
        raise Refused(Code.BAD_TOKEN)

    async def change(self, player_id: str, change: Callable[[Player], Player]) -> Player:
        """Update the player behind a request, who may since have been deleted."""
        player = await self.records.update(
            player_id, lambda one: one if one.deleted else change(one)
        )
        if player and not player.deleted:
            return player
        raise Refused(Code.BAD_TOKEN, "That player no longer exists. Connect as a new guest.")

    async def get(self, player_id: str) -> Player:
        return await self.change(player_id, lambda player: player)

    async def rename(self, player_id: str, typed: str) -> Player:
        name = names.cleaned(typed, self._settings.name_length)
        return await self.change(player_id, lambda player: replace(player, chosen_name=name))

    async def existing(self, player_ids: Iterable[str]) -> dict[str, Player]:
        """Whichever of these players still exist. A user's text stays out of the store's keys."""
        found = await in_batches(self.records.get, set(filter(_ID.fullmatch, player_ids)))
        return {player.id: player for player in found if player and not player.deleted}

    async def find(self, player_id: str) -> Player | None:
        """None if there is no such player, or if they are being deleted."""
        return (await self.existing([player_id])).get(player_id)

    def _keep_ms(self, player: Player) -> int:
        settings = self._settings
        return ms(settings.idle_player_seconds if player.played else settings.unused_guest_seconds)


def side_record_ms(settings: Settings) -> int:
    """For a record that is renewed only when `hello` renews its player, whom any write renews."""
    return ms(settings.idle_player_seconds * 1.1)


def new_token(player_id: str) -> str:
    return f"{player_id}.{secrets.token_urlsafe(24)}"


def hashed(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()
