"""Finding the pieces on the board, and telling them apart."""
