"""A rendered race and photos in the project's own edition."""
