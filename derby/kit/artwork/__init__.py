"""The project's own edition, drawn as vectors in millimetres."""
