"""For those who write clients and bots: the conformance kit and the arena."""
