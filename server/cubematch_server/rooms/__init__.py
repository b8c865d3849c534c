"""Rooms: changing one by a pure step, committing it, and telling its connections."""
