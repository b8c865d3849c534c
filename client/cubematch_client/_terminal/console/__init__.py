"""Reading lines from the player, and printing to them."""
