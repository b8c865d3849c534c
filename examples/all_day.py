"""A bot that runs all day. It queues for rated games, and accepts challenges and rematches.

    CUBEMATCH_URL=http://127.0.0.1:8765 python examples/all_day.py

It keeps its token in `all_day.token`, or the file that CUBEMATCH_TOKEN_FILE names. So when it is
started again, it has the same rating, and goes back to its unfinished games.
"""

import asyncio
import logging
import os
import sys
from contextlib import aclosing, suppress
from pathlib import Path

from bot import greedy

from cubematch_client import Client, Closed, Code, OfferEnded, Refused, Room, Unreachable

URL = os.environ.get("CUBEMATCH_URL", "http://127.0.0.1:8765")
TOKEN_FILE = Path(os.environ.get("CUBEMATCH_TOKEN_FILE", "all_day.token"))
MOST_GAMES = 6
PAUSE_SECONDS = 5
REMATCH_SECONDS = 60
ABANDONED_SECONDS = 15 * 60

TEMPORARY = (Code.SERVER_CLOSED, Code.NOT_YET, Code.TOO_MANY_ROOMS)
"""The refusals that are worth waiting out. A ban is not."""

log = logging.getLogger("all_day")


class Games:
    """Finds and plays the bot's games, for as long as one client lasts."""

    def __init__(self, client: Client, tasks: asyncio.TaskGroup) -> None:
        self._client = client
        self._tasks = tasks
        self._playing: dict[str, asyncio.Task[None]] = {}

    def start(self, code: str) -> asyncio.Task[None]:
        if code not in self._playing:
            self._playing[code] = self._tasks.create_task(self._play(code))
        return self._playing[code]

    async def queue(self) -> None:
        while True:
            try:
                room = await self._client.quick_match(house_bots=True)
                await self.start(room.code)
                await asyncio.sleep(PAUSE_SECONDS)  # A server limits a player's games an hour.
            except Refused as refused:
                await wait_out(refused)

    async def take_challenges(self) -> None:
        while True:
            try:
                async with aclosing(self._client.challenges()) as challenges:
                    async for challenge in challenges:
                        await self._answer(challenge.room, slow=challenge.turn_days is not None)
            except Refused as refused:
                await wait_out(refused)

    async def _answer(self, code: str, *, slow: bool) -> None:
        # A slow game would hold one of the bot's few seats for weeks.
        if slow or len(self._playing) >= MOST_GAMES:
            with suppress(Refused):  # It may have been withdrawn.
                await self._client.decline_challenge(code)
        else:
            self.start(code)

    async def _play(self, code: str) -> None:
        try:
            room = await self._client.join(code)
            log.info("%s: playing", code)
            watchdog = self._tasks.create_task(resign_if_abandoned(room))
            try:
                result = await room.play(greedy)
            finally:
                watchdog.cancel()
            outcome = {None: "no winner", room.view.seat: "won"}.get(result.winner, "lost")
            log.info("%s: %s (%s)", code, outcome, result.reason)
            self._tasks.create_task(self._answer_rematch(room))
        except Refused as refused:
            log.info("%s: %s", code, refused.message)
        finally:
            del self._playing[code]

    async def _answer_rematch(self, room: Room) -> None:
        """Stay in a finished room for a while, in case the opponent offers a rematch."""
        with suppress(TimeoutError, OfferEnded, Refused, Closed):
            await asyncio.wait_for(room.until(lambda view: view.rematch), REMATCH_SECONDS)
            if len(self._playing) >= MOST_GAMES:
                await room.decline("rematch")
            else:
                # If the offer was just withdrawn, this makes a new one, which `leave` ends.
                again = await asyncio.wait_for(room.rematch(lapses=True), REMATCH_SECONDS)
                self.start(again.code)
        with suppress(Refused):  # The room is gone.
            await room.leave()


async def resign_if_abandoned(room: Room) -> None:
    """A challenge is unrated and may have no timer, so a challenger who left would keep a seat."""
    with suppress(Refused):  # The room is gone.
        while True:
            ply = room.view.ply
            await asyncio.sleep(ABANDONED_SECONDS)
            if room.view.ply == ply and not room.view.turn_seconds:
                await room.resign()


async def wait_out(refused: Refused) -> None:
    if refused.code not in TEMPORARY:
        raise refused
    log.info("waiting: %s", refused.message)
    await asyncio.sleep(PAUSE_SECONDS)


def kept_token() -> str | None:
    if not TOKEN_FILE.exists():
        return None
    return TOKEN_FILE.read_text(encoding="utf-8-sig").strip() or None


def keep_token(token: str) -> None:
    if token != kept_token():
        TOKEN_FILE.touch(mode=0o600)
        TOKEN_FILE.write_text(token)


def log_notice(text: str | None, closed: bool) -> None:
    log.info("the server is %s, and announces %r", "closed" if closed else "open", text)


def why_stopped(error: BaseException) -> str:
    if isinstance(error, Refused) and error.code == Code.BAD_TOKEN:
        return f"The server doesn't know this bot. To start as a new one, delete {TOKEN_FILE}."
    return f"The server refused: {error}"


async def work() -> None:
    client = Client(URL, token=kept_token(), name="All Day", bot=True, on_notice=log_notice)
    async with client, asyncio.TaskGroup() as tasks:
        keep_token(client.token)
        log.info("online as %s", client.player.id)
        games = Games(client, tasks)
        for code in client.unfinished:
            games.start(code)
        tasks.create_task(games.queue())
        tasks.create_task(games.take_challenges())


async def main() -> None:
    while True:
        try:
            await work()
        except* Unreachable as lost:
            log.warning("%s", lost.exceptions[0])
        await asyncio.sleep(PAUSE_SECONDS)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    try:
        asyncio.run(main())
    except* Refused as refusals:
        sys.exit(why_stopped(refusals.exceptions[0]))
    except* KeyboardInterrupt:
        pass
