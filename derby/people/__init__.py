"""The people at the table: their names, their evenings and their scores."""
