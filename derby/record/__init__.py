"""A race as its JSON record."""
