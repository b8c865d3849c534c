"""Playing one game: what is shown, and what each typed line does."""
