"""How long races in the project's own edition last."""

from random import Random

import click

from derby.editions.library import default_edition
from engine import DECK_SIZE, Card, at_the_start, legal_outcomes, turns_in_a_deal

RACES = 2000


def race_length(cards: tuple[Card, ...], finish: int, rng: Random, stubborn: bool) -> int:
    """Turns until all six are home. Stubborn players always give the phantom to the leader, which wastes most steps."""
    positions, turns = at_the_start(), 0
    while True:
        for card in rng.sample(cards, len(cards)):
            outcomes = legal_outcomes(card, positions, finish)
            if stubborn:
                positions = max(outcomes, key=lambda outcome: sorted(outcome.values(), reverse=True))
            else:
                positions = rng.choice(outcomes)
            turns += 1
            if min(positions.values()) >= finish:
                return turns


@click.command()
def main() -> None:
    edition, rng = default_edition(), Random(0)
    for track in edition.tracks:
        for stubborn in (False, True):
            lengths = sorted(race_length(edition.cards, track.finish, rng, stubborn) for _ in range(RACES))
            shares = (
                f"{sum(length <= deal for length in lengths) / RACES:.1%} within {deal} cards"
                for deal in (turns_in_a_deal(4, DECK_SIZE), DECK_SIZE)
            )
            phantom = "to the leader" if stubborn else "at random"
            print(f"{track.name}, phantom {phantom}: median {lengths[RACES // 2]} turns, {', '.join(shares)}")
