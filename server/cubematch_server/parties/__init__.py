"""Tournaments that anyone can host: Swiss rounds, or an arena."""
