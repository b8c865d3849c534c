"""Plain HTTP: the browser client's files, and themes."""
