"""Who plays: identity, names, profiles, devices and deletion."""
