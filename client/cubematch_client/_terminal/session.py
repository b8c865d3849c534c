"""One run of a command: its server, screen and keyboard, and how the run ends."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Concatenate, NoReturn, ParamSpec

from rich.text import Text

from cubematch_client import (
    BadAddress,
    Client,
    Closed,
    Code,
    Phase,
    ProtocolError,
    Refused,
    Room,
    Unreachable,
)
from cubematch_client._address import DEFAULT_SERVER, Address
from cubematch_client._connection import TOKEN_ENDINGS
from cubematch_client._link import LinkLost
from cubematch_client._terminal.console.keyboard import Keyboard, can_edit
from cubematch_client._terminal.console.screen import Screen
from cubematch_client._terminal.exits import Exit, Failed, Unclear
from cubematch_client._terminal.links import split_link
from cubematch_client._terminal.profile import Profile
from cubematch_client._terminal.wording import theme, words
from cubematch_client._terminal.wording.text import bold, duration, phrase, refusal
from cubematch_protocol.codes import ALPHABET, LENGTH, PARTY_LENGTH, tidy

if TYPE_CHECKING:
    from cubematch_client._terminal.console.editor import Editor

SERVER_VARIABLE = "CUBEMATCH_SERVER"

_SYSTEMS = {"linux": "Linux", "darwin": "macOS", "win32": "Windows"}

TOO_NEW = (Code.UNKNOWN_TYPE, Code.NOT_YET)
"""How a server refuses what it, or another of its nodes, is too old for."""

Arguments = ParamSpec("Arguments")


def run(
    server: str,
    command: Callable[Concatenate["Session", Arguments], Awaitable[None]],
    *arguments: Arguments.args,
    **options: Arguments.kwargs,
) -> NoReturn:
    run_listing(server, False, command, *arguments, **options)


def run_listing(
    server: str,
    as_json: bool,
    command: Callable[Concatenate["Session", Arguments], Awaitable[None]],
    *arguments: Arguments.args,
    **options: Arguments.kwargs,
) -> NoReturn:
    session = Session(server, Screen(as_json=as_json))
    sys.exit(asyncio.run(session.carry_out(lambda: command(session, *arguments, **options))))


class Session:
    def __init__(self, server: str, screen: Screen) -> None:
        self._server = server
        self._opened = AsyncExitStack()
        self._connected = self._theme_learnt = self._server_closed = False
        self._notice: str | None = None
        self.screen = screen
        self.choices: Callable[[], Iterable[str]] = tuple
        """Gives the lines that Tab can complete."""
        self.room: Room | None = None
        """Where the player is sitting."""
        self.seal_broken = False
        self.muted = False
        """Whether the opponent's reactions are hidden."""

    @cached_property
    def address(self) -> Address:
        try:
            return Address.parse(self._server)
        except BadAddress:
            typed = f'"{self._server}"'
            raise Unclear(phrase("bad_address", typed=typed, example=DEFAULT_SERVER)) from None

    @cached_property
    def profile(self) -> Profile:
        return Profile(self.address.url, self.screen.complain)

    @cached_property
    def keyboard(self) -> "Keyboard | Editor":
        if self.screen.as_json or not can_edit():
            return Keyboard()
        # Its library is slow to import, and most commands read no line.
        from cubematch_client._terminal.console.editor import Editor

        editor = Editor(lambda: self.choices())
        self.screen.make_way = editor.make_way
        self._opened.push_async_callback(editor.close)
        return editor

    def read_link(self, typed: str, kind: str = "") -> str:
        """The code or key in a link of this kind, whose server then becomes the session's."""
        page, key = split_link(typed, kind)
        self._server = page or self._server
        return key

    def read_code(self, typed: str) -> str:
        """A room's or a party's code, as typed or from an invite link."""
        code = tidy(self.read_link(typed))
        if len(code) not in (LENGTH, PARTY_LENGTH) or code.strip(ALPHABET):
            raise Unclear(phrase("bad_code", typed=f'"{typed}"'))
        return code

    def with_server(self, command: str) -> str:
        """A command's words, with the server named if it has to be."""
        with suppress(BadAddress):
            if self.address == Address.parse(os.getenv(SERVER_VARIABLE) or DEFAULT_SERVER):
                return command
        return f"{command} --server {self.address.url}"

    async def connect(
        self, *, token: str | None = None, transfer: str | None = None, card: str | None = None
    ) -> Client:
        """A client that lasts as long as the command. With no arguments, it is a new guest."""
        client = Client(
            self.address.url,
            token=token,
            transfer=transfer,
            card=card,
            device=f"Terminal, {_SYSTEMS.get(sys.platform, sys.platform)}",
            on_online=lambda online: self.screen.interject("link_back" if online else "link_lost"),
            on_store_full=lambda: self.screen.interject("store_full"),
            on_notice=self._tell_notice,
        )
        await self._opened.enter_async_context(client)
        self._connected = True
        return client

    def _tell_notice(self, text: str | None, closed: bool) -> None:
        if text and text != self._notice:
            with self.screen.interruption():
                self.screen.show(bold(phrase("notice.text", text=text)))
        if closed != self._server_closed:
            self.screen.interject("notice.closed" if closed else "notice.open")
        self._notice, self._server_closed = text, closed

    async def connect_if_known(self, token: str) -> Client | None:
        try:
            return await self.connect(token=token)
        except Refused as refused:
            if refused.code != Code.BAD_TOKEN:
                raise
            return None

    async def disconnect(self, client: Client) -> None:
        await client.__aexit__()

    async def learn_theme(self) -> None:
        if self._theme_learnt:
            return
        self._theme_learnt = True
        try:
            words.rename(await theme.fetch_names(self.address) or words.characters())
        except theme.UnusableTheme:
            self.screen.say("theme_unusable")

    async def answer(self) -> str | None:
        """The next line, or None at the end of input."""
        keyboard = self.keyboard
        self.screen.prompt()
        if (line := await keyboard.peek()) is not None:
            self.take(line)
        return line

    async def confirm(self, warning: Text) -> None:
        """Fail unless the player answers the warning with `yes`."""
        self.screen.show(warning, phrase("me.confirm"))
        if words.command(await self.answer() or "") != "yes":
            raise Failed(phrase("me.unchanged"))

    def take(self, line: str) -> None:
        """Move on from a line that the keyboard has been holding."""
        self.keyboard.take()
        self.screen.answered(line, echoed=self.keyboard.is_terminal)

    async def carry_out(self, command: Callable[[], Awaitable[None]]) -> Exit:
        screen = self.screen
        try:
            async with self._opened:
                await command()
        except asyncio.CancelledError:  # This is how asyncio delivers Ctrl-C.
            self._goodbye()
            return Exit.INTERRUPTED
        except Failed as failed:
            screen.complain(failed.reason)
            return failed.status
        except Unreachable as error:
            screen.complain(self._why_unreachable(error))
            self._goodbye()
        except Refused as refused:
            if refused.cause in TOKEN_ENDINGS.values():
                screen.complain(phrase(f"token_ended.{refused.cause}"))
            else:
                screen.complain(refusal(refused.code, refused.message))
        except ProtocolError as error:
            screen.complain(phrase("broken_protocol", detail=error))
        except Closed:
            screen.complain(refusal(Code.NO_SUCH_ROOM))
        else:
            self._goodbye()
            return Exit.FAILED if self.seal_broken else Exit.FINE
        return Exit.FAILED

    def _why_unreachable(self, error: Unreachable) -> Text:
        if self._connected:
            return phrase("server_gone")
        lost, url = error.__cause__, self.address.url
        if not isinstance(lost, LinkLost):
            return phrase("server_unusable", url=url, cause=phrase("cause.busy"))
        if lost.cause in ("silent", "refused"):
            return phrase("no_server", url=url)
        cause = phrase(f"cause.{lost.cause}", detail=lost.detail)
        return phrase("server_unusable", url=url, cause=cause)

    def _goodbye(self) -> None:
        self.screen.end_prompt()
        if (room := self.room) and room.view.phase != Phase.OVER:
            self.screen.show(None, phrase("left", link=self.address.invite(room.code)))
            view, seconds = room.view, room.seconds_left
            if seconds is not None and not view.turn_days:
                self.screen.say("timer_runs")
            elif seconds is not None and view.turn == view.seat:
                self.screen.say("slow.yours", left=duration(seconds))
