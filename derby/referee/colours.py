"""Each player holds the betting cards of one colour, or of two or three at a small table."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from engine import HORSES, Horse

Colours: TypeAlias = Mapping[str, tuple[Horse, ...]]  # by player


def shared_out(players: Sequence[str], wishes: Mapping[str, Sequence[Horse]]) -> dict[str, tuple[Horse, ...]]:
    """Everybody gets what they wish for, as far as it goes round, and then what is left."""
    each, free = len(HORSES) // max(1, len(players)), list(HORSES)
    held: dict[str, list[Horse]] = {player: [] for player in players}
    for wanted in (wishes, dict.fromkeys(players, HORSES)):
        for _ in range(each):  # one at a time, so that every first wish goes before any second
            for player, own in held.items():
                colour = next((colour for colour in wanted.get(player, ()) if colour in free), None)
                if colour and len(own) < each:
                    own.append(colour)
                    free.remove(colour)
    return {player: tuple(own) for player, own in held.items()}


def swapped(colours: Colours, player: str, colour: Horse) -> dict[str, tuple[Horse, ...]]:
    """The player takes that colour, and whoever had it gets the one that the player has held longest."""
    oldest, *others = colours[player]
    changed = {name: tuple(oldest if each == colour else each for each in own) for name, own in colours.items()}
    return dict(colours) if colour in colours[player] else changed | {player: (*others, colour)}
