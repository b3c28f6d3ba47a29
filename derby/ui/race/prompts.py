"""Something that the players are asked, with its one-tap answers. The laptop and the scoreboard draw the same ones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from derby.language import _
from engine import Card, Horse

Part: TypeAlias = Horse | Card | int | str  # each page draws these in its own way


@dataclass(frozen=True)
class Answer:
    sentence: str  # not yet translated. With none, the parts speak for themselves
    correction: Callable[[], object]  # one step for undo
    parts: Mapping[str, Part] = field(default_factory=dict)
    joiner: str = " › "
    look: str = ""  # "chosen", "faint" or "main"

    @property
    def name(self) -> str:
        """The same in every language."""
        return (self.sentence.format(**self.parts) or " ".join(map(str, self.parts.values()))) + self.ticked

    @property
    def ticked(self) -> str:
        return " ✓" * (self.look == "chosen")

    def drawn(self, draw: Callable[[Part], str]) -> str:
        parts = {name: draw(part) for name, part in self.parts.items()}
        return (_(self.sentence).format(**parts) if self.sentence else self.joiner.join(parts.values())) + self.ticked


@dataclass(frozen=True)
class Prompt:
    """Its id names the race and what was asked, and lapses once that has changed."""

    id: str
    text: str
    answers: tuple[Answer, ...]
    hint: str = ""
