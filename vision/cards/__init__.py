"""Finding and naming cards, by comparison with an edition's own pictures."""

from vision.cards.deck import Deck
from vision.cards.shapes import cut_card
from vision.cards.watcher import CardWatcher

__all__ = ["CardWatcher", "Deck", "cut_card"]
