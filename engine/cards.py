"""Race cards."""

from dataclasses import dataclass

from engine.errors import RuleError
from engine.horses import HORSES, Horse
from engine.messages import N_, listing

MAX_STEPS = 12
DECK_SIZE = 30


def _check_steps(steps: int) -> None:
    if not 0 <= steps <= MAX_STEPS:
        raise RuleError(
            N_("a card's numbers run from 0 to {number}, not {steps}").format(number=MAX_STEPS, steps=steps)
        )


@dataclass(frozen=True)
class Move:
    horse: Horse
    steps: int

    def __post_init__(self) -> None:
        _check_steps(self.steps)

    def __str__(self) -> str:
        return N_("{horse} {steps}").format(horse=self.horse, steps=self.steps)


@dataclass(frozen=True)
class Card:
    """Two printed horses and the phantom between them. `id` is None for a card known only by its values."""

    id: str | None
    left: Move
    phantom: int
    right: Move

    def __post_init__(self) -> None:
        _check_steps(self.phantom)
        if self.left.horse == self.right.horse:
            raise RuleError(N_("a card shows two different horses, not {horse} twice").format(horse=self.left.horse))

    @property
    def printed(self) -> tuple[Move, Move]:
        return self.left, self.right

    @property
    def others(self) -> tuple[Horse, ...]:
        """The four horses that are not on the card."""
        return tuple(horse for horse in HORSES if horse not in (self.left.horse, self.right.horse))

    def __str__(self) -> str:
        return listing((str(self.left), N_("phantom {steps}").format(steps=self.phantom), str(self.right)), ",")
