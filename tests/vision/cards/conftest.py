from dataclasses import replace

import cv2
import numpy as np
import pytest

from tools.simulator.artwork import as_photographed, random_edition
from tools.simulator.render import Flat, Hand, HandLook, Renderer, Room, Scene
from vision.board.geometry import Board
from vision.cards.deck import Deck
from vision.cards.watcher import CardWatcher
from vision.motion import Stillness
from vision.reading import Frame

SEED = 1_000_107
VIEW = np.array([(-230, -170), (400, -170), (400, 170), (-230, 170)], float)
SAMPLE_S = 2 / 15


@pytest.fixture(scope="session")
def edition():
    return random_edition(SEED, tracks=1, portrait=False)


@pytest.fixture(scope="session")
def photos(edition):
    """The cards as their owner photographed them."""
    return dict(as_photographed(edition, SEED).card_pictures)


class Tabletop:
    """A table that changes from one still scene to the next, with a hand in between, and a watcher over it."""

    def __init__(self, edition, deck, mirrored=False, **room):
        self.edition, self.mirrored = edition, mirrored
        self.room = Room(**{"frame_wh": (800, 450), "tilt": 25, **room})
        self.renderer = Renderer(self.room, VIEW)
        self.scene = Scene(Flat(edition.tracks[0].picture, (0, 0), 420))
        self.watcher, self.stillness = CardWatcher(deck), Stillness()
        self.time, self.seen = 0.0, []

    def card(self, card, xy=(300, 0), angle=0):
        picture = self.edition.card_pictures[card] if isinstance(card, str) else card
        return Flat(picture, xy, 88 * picture.shape[1] / max(picture.shape[:2]), angle, rounding=3)

    def to_frame(self, xyz):
        xy = self.renderer.camera.to_frame(xyz)
        return xy * (-1, 1) + (self.room.frame_wh[0] - 1, 0) if self.mirrored else xy

    @property
    def board(self):
        picture = self.scene.board.picture
        xy = np.random.default_rng(0).uniform(0, 1, (30, 2)) * picture.shape[1::-1]
        return Board.fit("a", picture, xy, self.to_frame(self.scene.board.to_table(xy)), self.room.frame_wh)

    def picture(self, **changes):
        image = self.renderer.render(replace(self.scene, **changes))
        return cv2.flip(image, 1) if self.mirrored else image

    def show(self, seconds=1.5, **changes):
        """Change the scene and let it rest. Gives the ids reported meanwhile."""
        self.scene = replace(self.scene, **changes)
        takes, board, before = [self.picture(), self.picture()], self.board, len(self.seen)
        for sample in range(max(1, round(seconds / SAMPLE_S))):
            self.time += SAMPLE_S
            frame = Frame(self.time, takes[sample % 2])
            self.motion = self.stillness.update(frame)
            self.seen += self.watcher.see(frame, self.motion, board)
        return [card.id for card in self.seen[before:]]

    def hand(self, xy):
        return (Hand(HandLook.random(3), xy, (xy[0] + 80, 700), lift=6),)

    def arrange(self, *cards, seconds=1.5):
        """A hand passes, and leaves these cards on the table."""
        at = (cards or self.scene.cards)[-1].xy
        return self.show(0.25, cards=cards, hands=self.hand(at)) + self.show(seconds, hands=())

    def lay(self, card, xy=(300, 0), angle=0, seconds=1.5):
        return self.arrange(*self.scene.cards, self.card(card, xy, angle), seconds=seconds)

    def bump_camera(self, by):
        self.renderer = Renderer(self.room, VIEW + by)


@pytest.fixture(scope="session")
def deck(photos):
    return Deck(photos)


@pytest.fixture
def tabletop(edition, deck):
    return lambda deck=deck, edition=edition, **setting: Tabletop(edition, deck, **setting)


@pytest.fixture
def table(tabletop):
    """An empty table that is being watched."""
    table = tabletop()
    table.show(0.3)
    return table
