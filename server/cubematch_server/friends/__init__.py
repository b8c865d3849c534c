"""Who may reach whom: friends, and blocks."""
