"""What each of the commands in `_cli.py` does."""
