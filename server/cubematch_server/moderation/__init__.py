"""What the operator sets and every node obeys: bans, closing, announcements and bots' names."""
