"""The rules of the game: immutable values and pure functions, on the standard library alone."""

from engine.bets import Bet, BetFate, bets_each, check_bets, settle_bets, winners
from engine.cards import DECK_SIZE, MAX_STEPS, Card, Move
from engine.chances import win_chances
from engine.dealing import Deal, deal, deal_for, turns_in_a_deal, whose_turn
from engine.errors import DerbyError, RuleError
from engine.fouls import Foul, FoulKind, fouls_so_far, judge_turn
from engine.horses import HORSES, Horse, Positions, Target, at_the_start
from engine.house_rules import DEFAULT_RULES, HOUSE_RULES, HouseRules
from engine.moves import Owed, legal_outcomes, owed
from engine.ranking import ranking_after, standings

__all__ = [
    "DECK_SIZE",
    "DEFAULT_RULES",
    "HORSES",
    "HOUSE_RULES",
    "MAX_STEPS",
    "Bet",
    "BetFate",
    "Card",
    "Deal",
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
    "bets_each",
    "check_bets",
    "deal",
    "deal_for",
    "fouls_so_far",
    "judge_turn",
    "legal_outcomes",
    "owed",
    "ranking_after",
    "settle_bets",
    "standings",
    "turns_in_a_deal",
    "whose_turn",
    "win_chances",
    "winners",
]
