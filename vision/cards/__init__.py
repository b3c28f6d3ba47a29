"""Finding and naming cards, by comparison with an edition's own pictures."""

from vision.cards.deck import Deck
from vision.cards.outlines import find_card_outlines
from vision.cards.shapes import cut_card
from vision.cards.still import find_cards
from vision.cards.watcher import CardWatcher

__all__ = ["CardWatcher", "Deck", "cut_card", "find_card_outlines", "find_cards"]
