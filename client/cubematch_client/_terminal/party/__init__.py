"""Playing in a party, game after game."""
