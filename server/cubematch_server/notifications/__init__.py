"""Web Push: telling a player who is not looking that a game wants them."""
