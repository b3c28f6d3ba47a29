"""Teaching a side of the board."""
