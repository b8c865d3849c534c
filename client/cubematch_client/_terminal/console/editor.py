"""The line that a person types on: it has editing keys, history and completion.

It stays at the foot of the screen, and whatever is printed meanwhile goes above it.
"""

import asyncio
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.shortcuts import CompleteStyle

from cubematch_client._signal import Signal
from cubematch_client._terminal.console.keyboard import LONGEST_LINE, PROMPT
from cubematch_client._terminal.wording.letters import fold

Choices = Callable[[], Iterable[str]]
"""Gives the whole lines that would mean something now."""


def completions(typed: str, lines: Iterable[str]) -> Iterator[Completion]:
    """The first words of the lines that fit, or once one has been typed, what can follow it."""
    first, space, rest = typed.lstrip().partition(" ")
    heads = [line.partition(" ") for line in lines]
    if space:
        start, fitting = rest, [tail for head, _, tail in heads if fold(head) == fold(first)]
    else:
        start, fitting = first, [head + gap for head, gap, _ in heads]
    for word in dict.fromkeys(fitting):
        if word and fold(word).startswith(fold(start)):
            yield Completion(word, start_position=-len(start))


class _Completer(Completer):
    def __init__(self, choices: Choices) -> None:
        self._choices = choices

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        return completions(document.text_before_cursor, self._choices())


class Editor:
    """Stands in for a `Keyboard`, from the first wait for a line until it is closed."""

    is_terminal = True

    def __init__(self, choices: Choices) -> None:
        self._lines: deque[str] = deque()
        self._typed = Signal()
        self._editing: asyncio.Task[None] | None = None
        keys = KeyBindings()
        # While a line is edited, the terminal sends Ctrl-C as a letter and not as a signal.
        keys.add("c-c")(lambda _: signal.raise_signal(signal.SIGINT))
        self._session = PromptSession[str](
            PROMPT,
            completer=_Completer(choices),
            complete_style=CompleteStyle.READLINE_LIKE,
            key_bindings=keys,
            enable_suspend=True,
            erase_when_done=True,
        )
        self._session.default_buffer.accept_handler = self._accept
        if isinstance(output := self._session.output, Vt100_Output):
            # One line needs no cursor position, and a terminal that tells none would get a warning.
            output.enable_cpr = False

    async def peek(self) -> str | None:
        """The next line, or None at the end of input."""
        if self._editing is None:
            self._editing = asyncio.create_task(self._edit())
            self._editing.add_done_callback(lambda _: self._typed.notify())
        editing = self._editing
        await self._typed.until(lambda: self._lines or editing.done())
        return self._lines[0] if self._lines else None

    def take(self) -> None:
        """Move on from the line that `peek` gave."""
        self._lines.popleft()

    def make_way(self) -> None:
        """Rub the line out, so that something can be printed. It comes back below that."""
        if (app := self._session.app).is_running:
            app.renderer.erase()
            app.invalidate()

    async def close(self) -> None:
        """Give the terminal back as it was."""
        if self._editing:
            self._editing.cancel()
            await asyncio.wait([self._editing])
            if not self._editing.cancelled():
                self._editing.result()

    async def _edit(self) -> None:
        with suppress(EOFError):
            await self._session.prompt_async(handle_sigint=False, set_exception_handler=False)

    def _accept(self, buffer: Buffer) -> bool:
        """Enter hands the line over and empties it. Editing goes on, so no key is ever lost."""
        pasted = buffer.text.splitlines() or [""]
        self._lines.extend(line[:LONGEST_LINE].strip() for line in pasted)
        self._typed.notify()
        return False
