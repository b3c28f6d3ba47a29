"""What was observed and what people said, and the race that follows from it."""
