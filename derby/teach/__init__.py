"""Turns photos of an owner's box into an edition."""
