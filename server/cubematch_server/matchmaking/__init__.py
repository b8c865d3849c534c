"""Finding an opponent: the queue, and open tables."""
