"""Sockets and requests: HTTP, WebSockets, sessions, and the routes to each feature."""
