"""Finding cards by their shape, and naming them by comparison with an edition's own pictures."""
