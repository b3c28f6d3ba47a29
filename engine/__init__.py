"""The rules of the game: immutable values and pure functions, on the standard library alone."""

from engine.cards import DECK_SIZE, MAX_STEPS, Card, Move
from engine.errors import DerbyError, RuleError
from engine.fouls import Foul, FoulKind, fouls_so_far, judge_turn
from engine.horses import HORSES, Horse, Positions, Target, at_the_start
from engine.house_rules import DEFAULT_RULES, HOUSE_RULES, HouseRules
from engine.moves import Owed, legal_outcomes, owed

__all__ = [
    "DECK_SIZE",
    "DEFAULT_RULES",
    "HORSES",
    "HOUSE_RULES",
    "MAX_STEPS",
    "Card",
    "DerbyError",
    "Foul",
    "FoulKind",
    "Horse",
    "HouseRules",
    "Move",
    "Owed",
    "Positions",
    "RuleError",
    "Target",
    "at_the_start",
    "fouls_so_far",
    "judge_turn",
    "legal_outcomes",
    "owed",
]
