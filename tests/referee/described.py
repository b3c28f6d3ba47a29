"""A table that is described to the referee instead of filmed."""

from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from derby.editions.edition import Edition, Track
from derby.journal.journal import Journal
from derby.journal.store import Store
from derby.live.pipeline import Referee
from derby.observe.lineup import Lineup
from derby.observe.observations import CardGone, Gap, Landing, Look, Sighting
from derby.referee.events import Created
from engine import DEFAULT_RULES, HORSES, Card, Horse, Move
from vision.reading import Frame

RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE = HORSES
A = Card("a", Move(RED, 3), 2, Move(GREEN, 1))
B = Card("b", Move(ORANGE, 2), 4, Move(YELLOW, 3))
C = Card("c", Move(PURPLE, 1), 3, Move(BLUE, 5))
LIKE_B = Card("like-b", Move(PURPLE, 4), 2, Move(YELLOW, 3))  # B_MOVES are fair on this one too
D = Card("d", Move(GREEN, 4), 1, Move(ORANGE, 1))
PICTURE = np.zeros((20, 20, 3), np.uint8)
SQUARE = np.array([[0, 0], [9, 0], [9, 9], [0, 9]], np.float32)
PILE, ELSEWHERE = (0.0, 0.0), (5.0, 0.0)


def random_deck(rng, count):
    pairs = [(left, right) for left in HORSES for right in HORSES if left != right]
    return [
        Card(f"{left}-{right}", Move(left, rng.randint(1, 5)), rng.randint(1, 4), Move(right, rng.randint(1, 5)))
        for left, right in rng.sample(pairs, count)
    ]


@dataclass
class Piece:
    """`spaces` has the space under its foot, then one whose line it stands on. `alike` is a colour that it may be."""

    horse: Horse
    spaces: tuple[int, ...]
    slot: int | None = None
    confidence: float = 0.97
    alike: Horse | None = None
    serial: int = field(default_factory=count().__next__)

    def sighting(self):
        depths = (0.002, -0.002) if len(self.spaces) > 1 else (0.03,)
        colours = [(h == self.horse) * (0.6 if self.alike else 0.99) + (h == self.alike) * 0.39 for h in HORSES]
        foot = (0.07 * self.spaces[0], 0.1 * HORSES.index(self.horse) + (self.slot or 0))
        return Sighting(self.serial, foot, self.spaces, depths, self.confidence, tuple(colours), slot=self.slot)


class DescribedTable:
    """Stands in for the observer."""

    board, motion = None, None

    def __init__(self, finish=20, ranking=True, deck=(A, B, C, D), rules=DEFAULT_RULES, bare=False, **start):
        self.track = Track("t", PICTURE, (SQUARE,) * (finish + 1), ranking=(SQUARE,) * 6 * ranking)
        self.edition = Edition("described", (self.track,), tuple(deck))
        self.store = Store.in_memory()
        self.journal = Journal(self.store)
        self.journal.add([Created("", "", "described", tuple(deck), rules=rules)])
        self.lineup = self.new_lineup()
        self.referee = Referee(self.edition, self.journal, self)
        self.pieces = {horse: Piece(horse, (start.get(horse, 0),)) for horse in HORSES if not bare}
        self.strays, self.hidden, self.news, self.known, self.card_pictures = [], set(), [], [], {}
        self.time, self.stale, self.hand, self.touched = 0.0, True, False, set()
        self.alarms, self.picture = set(), PICTURE
        self.wait()

    def new_lineup(self):
        return Lineup({})

    def see(self, frame):
        self.frame, news, self.news = frame, self.news, []
        gaps, cards = ([each for each in news if isinstance(each, Gap) == gap] for gap in (True, False))
        look = [self._look(frame.time, past_a_hand=self.hand and not cards)] if self.stale or cards else []
        self.stale = False
        return [*gaps, *look, *cards]

    def read_again(self):
        self.stale = True

    @property
    def busy(self):
        return self.hand

    @property
    def showing(self):
        return [piece.sighting() for piece in self.known if piece.horse not in self.hidden]

    def finish(self):
        return []

    def set_edition(self, edition):
        self.edition = edition

    def _look(self, time, past_a_hand):
        hidden = self.hidden | (self.touched if past_a_hand else set())
        showing = [piece for piece in (*self.pieces.values(), *self.strays) if piece.horse not in hidden]
        covered = [piece for piece in self.known if piece.horse in hidden]
        self.known, everywhere = showing + covered, (1.0,) * (self.track.finish + 1)
        near = [space for piece in covered for space in range(piece.spaces[0], piece.spaces[0] + 7)]
        shares = tuple(0.5 * (space in near) for space in range(self.track.finish + 1))
        read, serials = tuple(piece.sighting() for piece in showing), tuple(piece.serial for piece in covered)
        return Look(time, read, (), serials, shares, everywhere, self.hand)

    def wait(self, seconds=1.0):
        for _ in range(round(seconds * 8)):
            self.time += 0.125
            self.referee.see(Frame(self.time, self.picture))
        self.alarms = {(call.card, call.kind) for call in self.race.calls}
        return self

    def land(self, card, at=PILE, likely=(), since=None, lead=1.0):
        matches = (card, *likely) if card else likely
        leads = (0.0, *[lead if card else 0.1] * len(matches))[: len(matches)]
        time, xy = self.time + 0.125, (at[0] + 0.11 * (self.time * 8 % 4), at[1])
        since = time - 0.001 * len(self.news) if since is None else since
        self.news.append(Landing(time, since, matches, leads, 0.95 if card else 0.7, card is not None, xy))
        return self

    def lay(self, card, at=PILE, likely=(), **more):
        return self.land(card, at, likely, **more).wait(0.5)

    def take_back(self, card):
        self.news.append(CardGone(self.time + 0.125, card.id))
        return self

    def stand(self, horse, *spaces, **how):
        self.pieces[horse], self.stale = Piece(horse, spaces, **how), True
        return self

    def put(self, **moves):
        for name, steps in moves.items():
            if Horse(name) in self.pieces and steps:
                self.stand(Horse(name), min(self.pieces[Horse(name)].spaces[0] + steps, self.track.finish))
        self.stale = True
        return self

    def reach(self, **moves):
        self.hand, self.stale, self.touched = True, True, self.touched | set(map(Horse, moves))
        return self.wait(1).put(**moves).wait(1)

    def leave(self):
        self.hand, self.stale, self.touched = False, True, set()
        return self

    def move(self, **moves):
        return self.reach(**moves).leave().wait(1.5)

    def hide(self, *horses):
        self.hidden, self.stale = set(horses), True
        return self

    def drop_out(self, seconds=10, restart=False):
        self.news.append(Gap(self.time + seconds + 0.125, self.time, restart))
        self.time, self.stale = self.time + seconds, True
        return self

    def restart(self, after=0.0):
        """Another referee takes the race over, with nothing but its journal."""
        self.journal.save()
        self.store._read_up_to = 0  # a store in memory can't be opened again
        self.journal, self.lineup = Journal(self.store), self.new_lineup()
        self.referee, self.known = Referee(self.edition, self.journal, self), []
        self.pieces = {horse: replace(piece, serial=Piece(horse, ()).serial) for horse, piece in self.pieces.items()}
        return self.drop_out(after, restart=True)

    def end(self, **how):
        self.referee.end(**how)
        self.wait(0)
        return [(turn.card and turn.card.id, turn.verdict) for turn in self.race.turns]

    @property
    def race(self):
        return self.journal.race()


def after_a(**options):
    return DescribedTable(**options).lay(A).move(red=3, green=1, blue=2)


def after_a_with_two_cards_like_b():
    return after_a(deck=(A, B, LIKE_B, C, D))


LEGAL_AB = [("a", "legal"), ("b", "legal")]
B_MOVES = {"orange": 2, "yellow": 3, "purple": 4}
C_MOVES = {"purple": 1, "blue": 5, "red": 3}
ALL_BUT_RED_HOME = dict.fromkeys(HORSES[1:], 20)


def put_away(table):
    for horse in HORSES:
        table.stand(horse, 0)
    return table.wait(2)
