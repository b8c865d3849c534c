import pytest

from tests.support.friends import beat


@pytest.fixture
def befriended(connect):
    """Give Ola and Jan, who have played once. Ola won."""

    async def befriend(node, other_node=None):
        ola, jan = await connect(node, name="Ola"), await connect(other_node or node, name="Jan")
        await beat(ola, jan)
        return ola, jan

    return befriend
