"""`cubematch-server export-games`: finished games as JSON Lines, with no names or ids."""

import sys
from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

from cubematch_server.admin.access import EPOCH, Access, as_datetime
from cubematch_server.admin.games import export_games, store_time
from cubematch_server.commands import output
from cubematch_server.commands.options import DATA, DataFolder, RedisUrl, refuse_misplaced_flags
from cubematch_server.commands.target import Target
from cubematch_server.hosting import logs, process
from cubematch_server.settings import DAY, UsageError, ms

_DAYS_AGO = {"today": 0, "yesterday": 1}


def export(
    context: typer.Context,
    since: Annotated[
        str,
        typer.Option(
            metavar="DATE",
            help="Start here, in UTC: 2026-05-01, 2026-05-01T18:00, yesterday or today.",
        ),
    ],
    until: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Stop just before this time.", show_default="now"),
    ] = None,
    redis: RedisUrl = None,
    data: DataFolder = DATA,
) -> None:
    """Print finished games, one replay to a line, with no names or ids."""
    logs.configure()
    refuse_misplaced_flags(context)

    async def work(access: Access) -> tuple[int, range]:
        process.lower_priority()
        span = _span(since, until, store_time(access))
        kept_from = store_time(access) - ms(access.runtime.settings.history_seconds)
        if span.start < kept_from:
            output.note(f"Games that ended before {as_datetime(kept_from):%Y-%m-%d} have expired.")
        with output.progress_bar("Reading", wanted=not sys.stdout.isatty()) as on_progress:
            return await export_games(access, span, output.print_json_line, on_progress), span

    (games, span), _ = Target(redis, data).run(work)
    next_since = (EPOCH + timedelta(milliseconds=span.stop)).isoformat().replace("+00:00", "Z")
    output.note(f"Wrote {output.counted(games, 'game')}. Next time, give --since {next_since}")


def _span(since: str, until: str | None, now: int) -> range:
    span = range(
        _time("--since", since, now), now if until is None else _time("--until", until, now)
    )
    if max(span.start, span.stop) > now:
        # A later run that began there would miss the games that end meanwhile.
        raise UsageError(
            f"That time is in the future. It is now {as_datetime(now):%Y-%m-%dT%H:%M:%S}Z."
        )
    if span.start > span.stop:
        raise UsageError("--since must come before --until.")
    return span


def _time(flag: str, given: str, now: int) -> int:
    if given in _DAYS_AGO:
        return (now // ms(DAY) - _DAYS_AGO[given]) * ms(DAY)
    try:
        time = datetime.fromisoformat(given)
    except ValueError:
        raise UsageError(
            f"Write {flag} as 2026-05-01, 2026-05-01T18:00, yesterday or today, not {given!r}."
        ) from None
    return (time.replace(tzinfo=time.tzinfo or UTC) - EPOCH) // timedelta(milliseconds=1)
