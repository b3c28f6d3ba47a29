"""Teaching the race cards."""
