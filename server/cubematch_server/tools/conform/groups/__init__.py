"""The optional situations. Each group asks more of a client than to play one game."""

from cubematch_server.tools.conform.groups import party, queue, rematch, seal, silence

OPTIONAL = (
    *queue.SITUATIONS,
    *rematch.SITUATIONS,
    *seal.SITUATIONS,
    *silence.SITUATIONS,
    *party.SITUATIONS,
)
