"""Turning values into text, in the player's language and with the server's theme."""
