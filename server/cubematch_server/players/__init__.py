"""Who plays: identity, devices, names, and each player's own games."""
