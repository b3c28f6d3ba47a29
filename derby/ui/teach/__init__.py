"""Teach your box: the deck, each side of the board, then a live trial."""

from derby.ui.teach.steps import page

__all__ = ["page"]
