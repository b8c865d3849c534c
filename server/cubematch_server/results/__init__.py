"""What finished games leave behind: the archive, ratings and ladders."""
