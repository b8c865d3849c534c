"""`cubematch-server` with the fault that the checker must catch: it tells, and then commits."""

from msgspec.structs import replace

from cubematch_server import cli
from cubematch_server.rooms.mailbox import LiveRoom
from cubematch_server.store.records import Version

commit_then_tell = LiveRoom._commit


async def tell_then_commit(live, seen, room, asker):
    if asker is None:
        return await commit_then_tell(live, seen, room, asker)
    room = replace(room, seq=room.seq + 1)
    live.take(Version(room, b"not yet.", seen.stamp), asker=asker)
    others = {one.node for one in room.present} - {live._leases.node}
    done, version = await live._records.swap(live.code, seen, room, others)
    if done:
        live.version = version
    else:
        live.take(version)
    return done


if __name__ == "__main__":
    LiveRoom._commit = tell_then_commit
    cli.main()
