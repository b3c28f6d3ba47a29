"""A race acted out on a table, with its true record.

race = StagedRace(lay_table(random_edition(7), seed=7))
race.turn()
race.turn(FoulKind.PHANTOM_ON_CARD_HORSE, repaired=True)
for frame in film(race): ...
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine import HORSES, Card, FoulKind, Horse, Positions, at_the_start, fouls_so_far, judge_turn
from tools.simulator.artwork.ink import pick
from tools.simulator.render import Figure, Flat, Hand
from tools.simulator.scoring import Record
from tools.simulator.script import Step, fair_outcome, foul_outcome, steps_between
from tools.simulator.table import Player, Table, direction, free_spot, point
from tools.simulator.timeline import Actor, Timeline
from vision.reading import Array, Point

OPENING_S = 3.0  # the table is on show for this long before the first hand comes
HOVER_MM = 55  # the height at which hands come and go
AIMING_MM = 150  # setting off and coming down take a hand as long as travelling this far
OUT_OF_SIGHT_MM = 110  # so far beyond the picture's edge, neither a hand nor the card in it shows


@dataclass(frozen=True)
class Pace:
    hand_mm_s: float
    dwell_s: tuple[float, float]  # taking hold of a thing, or letting go
    between_turns_s: tuple[float, float]  # with no hand in the picture
    stays: float  # the chance that the hand goes straight from the card to the horses
    eager: float = 0  # the chance that the next player starts before this hand has left
    gives_way: bool = False  # no horse is taken until then, so that each turn's outcome shows for a moment


ORDINARY = Pace(900, (0.1, 0.25), (0.9, 2.6), 0.6)
BRISK = Pace(1200, (0.05, 0.12), (0.1, 0.6), 0.9)


class StagedRace:
    """Each action happens at `now` and moves `now` on. `turn` plays a whole turn; the rest are its parts."""

    def __init__(self, table: Table, start: Positions | None = None, pace: Pace = ORDINARY) -> None:
        self.table, self.pace = table, pace
        self.rng = np.random.default_rng([table.room.seed, 11])
        self.timeline = Timeline(table.board)
        self.now = OPENING_S
        self.positions = {**at_the_start(), **(start or {})}
        self.ranking: list[Horse] = []
        self.turns: list[Record] = []
        self.card_spots: list[Point] = []  # where each card was played
        self.earlier: list[Record] = []  # the true records of the races before this one at the same table
        self.obstacles: list[Point] = []  # no horse is put there
        self.stand_in: Player | None = None  # acts in place of the player whose turn it is
        self._spaces: dict[Horse, list[tuple[float, int | None]]] = {h: [(0, s)] for h, s in self.positions.items()}
        self.deck: list[Card] = []
        self.played: list[Actor[Flat]] = []  # the cards that lie on the table
        self.horses: dict[Horse, Actor[Figure]] = {}
        self._hand: Actor[Hand] | None = None
        self._before = dict(self.positions)
        self._card: Card | None = None
        self._played_at = self._done_at = self._clear_at = self._ended_at = 0.0
        self._untidiness = self.rng.uniform(0.15, 1)
        self._card_curl = pick(self.rng, (0, 0, self.rng.uniform(0.5, 3)))
        self.shuffle()
        for prop in table.props:
            self.timeline.add(0, prop)
        for horse, space in self.positions.items():
            xy = self.stall(horse) if space == 0 else self.spot(horse, space)
            self.horses[horse] = self.timeline.add(0, table.pieces.stand(horse, xy, self._heading(space)))
            if space == self.finish:
                self.ranking.append(horse)
        self._ranked_before = len(self.ranking)

    @property
    def finish(self) -> int:
        return self.table.track.finish

    @property
    def board(self) -> Flat:
        return self.timeline.board.last

    @property
    def player(self) -> Player:
        return self.stand_in or self.table.players[len(self.turns) % len(self.table.players)]

    @property
    def over(self) -> bool:
        return len(self.ranking) == len(HORSES)

    def truth(self, hard: bool = False) -> Record:
        return {
            "format": 1,
            "edition": self.table.edition.name,
            "track": self.table.track.name,
            "finish": self.finish,
            "turns": self.turns,
            "ranking": [horse.value for horse in self.ranking],
            "seconds": round(self.now, 2),
            "hard": hard,
        }

    def evening_truth(self, hard: bool = False) -> Record:
        races = [
            {key: value for key, value in race.items() if key not in ("seconds", "hard")}
            for race in (*self.earlier, self.truth())
        ]
        return {"edition": self.table.edition.name, "seconds": round(self.now, 2), "hard": hard, "races": races}

    def spaces_at(self, time: float) -> dict[Horse, int | None]:
        """Each horse's space at that second: `finish` once it is home, None while it is carried or not yet set up."""
        return {
            horse: next((space for since, space in reversed(log) if since <= time), log[0][1])
            for horse, log in self._spaces.items()
        }

    def note_space(self, horse: Horse, space: int | None, since: float | None = None) -> None:
        self._spaces[horse].append((self.now if since is None else since, space))

    def start_again(self) -> None:
        """Keep this race's truth and begin another's. Carrying the horses back is up to the caller."""
        self.earlier.append(self.truth())
        self.turns, self.ranking, self._ranked_before, self._before = [], [], 0, dict(at_the_start())
        self.shuffle()

    # Whole turns

    def turn(self, foul: FoulKind | None = None, *, repaired: bool = False, card: Card | None = None) -> None:
        """A fair turn, or one with a foul that is repaired or left to stand."""
        card, after = self._foul_play(foul, repaired, card) if foul else (card or self.deck[-1], None)
        self.lay(card)
        self.move(*(steps_between(self.positions, after, self.rng) if after else self.fair_steps(card)))
        if repaired:
            self.leave()
            self.wait(self.rng.uniform(2.5, 4))
            fair = fair_outcome(card, self._before, self.finish, self.rng)
            self.move(*sorted(steps_between(self.positions, fair, self.rng), key=self._goes_forward))
        self.end_turn("repaired_foul" if repaired else None)

    def can_foul(self, foul: FoulKind, repaired: bool = False) -> bool:
        try:
            self._foul_play(foul, repaired, None)
        except ValueError:
            return False
        return True

    def _foul_play(self, foul: FoulKind, repaired: bool, wanted: Card | None) -> tuple[Card, Positions]:
        rng = np.random.default_rng([self.table.room.seed, len(self.turns)])  # the same answer when asked twice
        for card in [wanted] if wanted else reversed(self.deck):
            after = foul_outcome(card, self.positions, self.finish, foul, rng)
            # Only a foul that shows before the next card can be called, and so repaired.
            if after and (not repaired or fouls_so_far(card, self.positions, after, self.finish)):
                return card, after
        raise ValueError(f"No card left allows {foul} from these positions.")

    def _goes_forward(self, step: Step) -> bool:
        return step.space > self.positions[step.horse]

    def fair_steps(self, card: Card) -> list[Step]:
        return steps_between(self.positions, fair_outcome(card, self._before, self.finish, self.rng), self.rng)

    def end_turn(self, note: str | None = None, linger: float | None = None) -> None:
        """Record the turn. With `linger`, the hand stays that long and the next player does not wait for it."""
        if self._card is None:
            raise ValueError("A turn needs a card.")
        fouls = judge_turn(self._card, self._before, self.positions, self.finish)
        if linger is None and self.pace.eager and self.rng.random() < self.pace.eager:
            linger = self.rng.uniform(0, 0.8)
        self.leave(linger)
        self._ended_at = self._done_at
        self.turns.append(
            {
                "card": _card_json(self._card),
                "positions": {horse.value: space for horse, space in self.positions.items()},
                "finished": [horse.value for horse in self.ranking[self._ranked_before :]],
                "fouls": [{"kind": foul.kind, "horse": foul.horse, "corrected": False} for foul in fouls],
                "note": note,
                "played_at": round(self._played_at, 2),
                "done_at": round(self._done_at, 2),
            }
        )
        self._card, self._before, self._ranked_before = None, dict(self.positions), len(self.ranking)
        if linger is None:
            self.wait(self.rng.uniform(*self.pace.between_turns_s))

    # Cards

    def shuffle(self) -> None:
        cards = self.table.edition.cards
        self.deck = [cards[index] for index in self.rng.permutation(len(cards))]

    def lay(self, card: Card | None = None, xy: Point | None = None) -> Card:
        """Play a card, by default the deck's next, on a pile or at `xy`."""
        self._card = card = card or self.deck[-1]
        self.deck.remove(card)
        slip = self.rng.uniform(-1, 1, 3) * self._untidiness
        piles, in_row = self.table.piles, self.table.laying == "row"
        if in_row or self.table.laying == "own":
            piles = (piles[(len(self.played) if in_row else len(self.turns)) % len(piles)],)
        xy = xy or point(np.add(pick(self.rng, piles), slip[:2] * (4 if in_row else 10)))
        angle = slip[2] * 9 if in_row else self.table.room.seed * 37 % 360 + slip[2] * 90
        angle += pick(self.rng, (0, 180))
        self.played.append(self.bring(self.table.card(card, xy, angle, self._card_curl)))
        self.card_spots.append(xy)
        self._played_at = self.now
        self.dwell()
        if self.rng.random() > self.pace.stays:
            self.leave()
            self.wait(self.rng.uniform(0.2, 1.2))
        return card

    def bring(self, card: Flat) -> Actor[Flat]:
        """The player fetches a card from outside the picture and puts it down."""
        self.leave()
        hold = direction(self.player.seat) * self.table.card_mm * 0.25
        outside = np.subtract(self.hand.last.xy, hold)
        actor = self.timeline.add(self.now, replace(card, xy=point(outside), angle=card.angle + 25, lift=HOVER_MM))
        seconds = self.reach(point(card.xy + hold), lift=4)
        actor.set(self.now, card, seconds, arc=12)
        return actor

    # Horses

    def move(self, *steps: Step, hops: bool = False) -> None:
        """Move horses one after another; with `hops`, tapping each space on the way."""
        for step in steps:
            horse, finishes = step.horse, step.space == self.finish
            self.take(horse)
            for space in range(self.positions[horse] + 1, step.space) if hops else ():
                self.carry(horse, self._spot_in(horse, self.table.track.spaces[space]), self._heading(space))
                self.dwell()
            if finishes and not self.table.track.ranking:
                self.carry(horse, self._spot_in(horse, self.table.track.spaces[-1]))
                self.dwell()
            self.put(horse, step.space, self.spot(horse, step.space))

    def take(self, horse: Horse) -> None:
        if self.pace.gives_way:
            self.now = max(self.now, self._ended_at)
        self.reach(self.horses[horse].last.xy, self.table.pieces.size)
        self.dwell()

    def carry(self, horse: Horse, xy: Point, heading: float | None = None) -> None:
        piece = self.horses[horse]
        self.note_space(horse, None)
        seconds = self.reach(xy, self.table.pieces.size)
        heading = piece.last.heading if heading is None else heading
        piece.change(self.now, seconds, arc=12, xy=xy, heading=heading, fallen=False)

    def put(self, horse: Horse, space: int, xy: Point) -> None:
        """Stand the horse that is in hand at `xy`, which counts as `space`."""
        self.carry(horse, xy, self._heading(space))
        self.positions[horse] = space
        self.note_space(horse, space)
        if space == self.finish:
            self.ranking.append(horse)
        self.dwell()

    def spot(self, horse: Horse, space: int) -> Point:
        """A free place on a space. For the finish: the next slot of the ranking table, or a row beside the board."""
        track, place = self.table.track, len(self.ranking)
        if space < self.finish:
            return self._spot_in(horse, track.spaces[space])
        if track.ranking:
            return point(self.board.to_table(track.ranking[place].mean(0))[:2] + self.rng.normal(0, 1.5, 2))
        return self.beside_board(place)

    def beside_board(self, place: int) -> Point:
        height, width = self.table.track.picture.shape[:2]
        return point(self.board.to_table((width * (0.3 + 0.07 * place), height * 1.07)))

    def stall(self, horse: Horse) -> Point:
        stall = self.table.track.stalls.get(horse)
        return point(self.board.to_table(stall)[:2] + self.rng.normal(0, 0.8, 2)) if stall else self.spot(horse, 0)

    def taken(self, horse: Horse) -> list[Point]:
        """The spots where something else than this horse stands."""
        return [piece.last.xy for other, piece in self.horses.items() if other != horse] + self.obstacles

    def _spot_in(self, horse: Horse, outline: Array) -> Point:
        return free_spot(self.board, outline, self.table.pieces.size, self.taken(horse), self.rng)

    def _heading(self, space: int) -> float:
        """Roughly along the track."""
        here = min(space, self.finish - 1)
        behind, ahead = (self.board.to_table(self.table.track.spaces[i].mean(0)) for i in (here, here + 1))
        return float(np.degrees(np.arctan2(*(ahead - behind)[1::-1])) + self.rng.normal(0, 14))

    # The player's hand

    def waiting_hand(self, player: Player) -> Hand:
        """Just outside the picture."""
        outside, shoulder = (self.table.edge(player.seat, beyond) for beyond in (OUT_OF_SIGHT_MM, 700))
        return Hand(player.look, outside, shoulder, HOVER_MM, grip=0.5)

    def new_hand(self, player: Player) -> Actor[Hand]:
        return self.timeline.add(self.now, self.waiting_hand(player))

    @property
    def hand(self) -> Actor[Hand]:
        self._hand = self._hand or self.new_hand(self.player)
        return self._hand

    def reach(self, xy: Point, lift: float, grip: float = 0.9) -> float:
        """Move the hand, and say how many seconds it took."""
        seconds = self._travel_s(self.hand.last.xy, xy)
        self.now += seconds
        self.hand.change(self.now, seconds, arc=12, xy=xy, lift=lift, grip=grip)
        return seconds

    def leave(self, linger: float | None = None) -> None:
        if self._hand is None:
            return
        hand, self._hand = self._hand, None
        outside = self.table.edge(self.player.seat, OUT_OF_SIGHT_MM)
        start, seconds = self.now + (linger or 0), self._travel_s(hand.last.xy, outside)
        hand.change(start + seconds, seconds, xy=outside, lift=HOVER_MM, grip=0.4)
        for time in np.linspace(start, start + seconds, 20).tolist():
            if (pose := hand.at(time)) and self.table.in_picture(pose.xy, pose.lift):
                self._done_at = time
        hand.set(start + seconds, None)
        if linger is None:
            self.now += seconds

    def _travel_s(self, start: Point, end: Point) -> float:
        return (AIMING_MM + float(np.hypot(*np.subtract(end, start)))) / self.pace.hand_mm_s

    def dwell(self) -> None:
        self.wait(self.rng.uniform(*self.pace.dwell_s))

    def wait(self, seconds: float) -> None:
        self.now += seconds

    def note_hand(self, until: float) -> None:
        """An onlooker's hand is in the picture until then."""
        self._clear_at = max(self._clear_at, until)

    def settle(self, seconds: float = 0) -> None:
        """Wait until the last hand has been gone for so long."""
        self.now = max(self.now, max(self._done_at, self._clear_at) + seconds)


def _card_json(card: Card) -> dict[str, Any]:
    left, right = ({"horse": move.horse.value, "steps": move.steps} for move in card.printed)
    return {"id": card.id, "left": left, "phantom": card.phantom, "right": right}
