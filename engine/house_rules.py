"""The choices that the published rules leave to the table."""

from dataclasses import dataclass

from engine.messages import N_


@dataclass(frozen=True)
class HouseRules:
    """Each is off by default. HOUSE_RULES says what it means when on."""

    phantom_on_finished: bool = False
    rank_when_cards_run_out: bool = False
    third_needs_second: bool = False
    one_bet_each: bool = False


DEFAULT_RULES = HouseRules()

HOUSE_RULES = {
    "phantom_on_finished": N_("The phantom may be spent on a horse that has finished"),
    "rank_when_cards_run_out": N_("When the cards run out, rank the rest by position instead of dealing again"),
    "third_needs_second": N_("A right third place counts for nothing after a wrong second"),
    "one_bet_each": N_("One bet a player, even with two or three colours each"),
}
