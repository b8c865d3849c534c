"""Taking a seat by code, challenge or rematch, and each player's list of games."""
