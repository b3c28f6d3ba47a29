"""Seeded scripts that train the models. They need torch, and are not part of the installed product."""
