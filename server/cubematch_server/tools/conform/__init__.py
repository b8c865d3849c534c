"""The conformance kit: a real node on loopback, behind a proxy that a script controls."""
