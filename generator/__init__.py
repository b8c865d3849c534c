"""Writes the specification, the reference and the test vectors: `python -m generator`."""
