"""`cubematch-server` with the fault that the checker must catch: it tells, and then commits."""

from msgspec.structs import replace

from cubematch_server import cli
from cubematch_server.rooms.changes import change_between
from cubematch_server.rooms.mailbox import Mailbox

commit_then_tell = Mailbox._commit


def tell_then_commit(mailbox, seen, room):
    commit_then_tell(mailbox, seen, room)  # This only puts the write in line for the store.
    if mover := mailbox._current.mover:
        change, mailbox._change = change_between(seen.value, room), None
        mailbox.audience.tell_change(replace(room, seq=room.seq + 1), change, mover)


if __name__ == "__main__":
    Mailbox._commit = tell_then_commit
    cli.main()
