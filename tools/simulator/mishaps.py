"""What goes wrong around the play. Functions happen between turns; context managers last for the turns inside them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import cv2
import numpy as np

from derby.editions.edition import Edition
from engine import Card, Horse
from tools.simulator.artwork.ink import BLACK, FONTS, WHITE, fill, lettering, pick, ring_xy, stamp
from tools.simulator.race import HOVER_MM, OUT_OF_SIGHT_MM, StagedRace
from tools.simulator.render import Flat, Glare, Hand, HandLook, Shade, random_clutter
from tools.simulator.render.camera import rotation
from tools.simulator.table import PILE_REACH, Player, direction, point
from vision.reading import Picture, Point

ROLL = 0.7  # a horse that is knocked over ends up this many of its widths away

# Things that hide the play


@contextmanager
def dropout(race: StagedRace) -> Iterator[None]:
    """No frames arrive."""
    start = race.now
    yield
    race.timeline.dropouts.append((start, race.now))


@contextmanager
def arm_before_lens(race: StagedRace) -> Iterator[None]:
    """A sleeve close to the camera fills nearly all of the picture."""
    camera = race.table.camera
    width, height = camera.frame_wh
    lift = camera.position[2] * 0.55
    near, far = (camera.to_table((x, height / 2), lift) for x in (0, width))
    look = HandLook((0.6, 0.7, 0.9), (0.3, 0.22, 0.18), cuff=0, size=float(np.linalg.norm(far - near)) / 230)
    way = far - near
    arm = race.timeline.add(race.now, Hand(look, point(far + way * 0.3), point(far + way * 9), lift - 70 * look.size))
    outside = arm.last.xy
    race.wait(0.5)
    arm.change(race.now, 0.5, xy=point(near - way * 1.0))
    yield
    race.wait(0.5)
    arm.change(race.now, 0.5, xy=outside)
    arm.set(race.now, None)


@contextmanager
def resting_hand(race: StagedRace, horse: Horse) -> Iterator[None]:
    """Another player's hand lies on a horse, from the side of the table nearest to it."""
    xy = np.array(race.horses[horse].last.xy)
    seat = float(np.degrees(np.arctan2(xy[1], xy[0])))
    hand = race.new_hand(Player(HandLook.random(race.table.room.seed), seat))
    outside, lift = hand.last.xy, race.table.pieces.size
    # The back of the hand, not the fingertips, lies on the line from the horse to the camera.
    over = race.table.camera.to_table(race.table.camera.to_frame([*xy, lift / 2]), lift + 15)
    palm = np.array([105, -22 if hand.last.look.left else 22]) * (1, -1) * hand.last.look.size
    tips = over - rotation(seat) @ palm
    race.wait(0.8)
    hand.change(race.now, 0.8, xy=point(tips), shoulder_xy=point(tips + 900 * direction(seat)), lift=lift, grip=0.1)
    yield
    race.wait(0.8)
    hand.change(race.now, 0.8, xy=outside, lift=HOVER_MM)
    hand.set(race.now, None)


def fidget(race: StagedRace, heading: float = 0) -> None:
    """Call it last: someone's fingers never rest at the picture's edge, from the first frame until now."""
    edge = np.array(race.table.edge(heading, -60))
    look = HandLook.random(race.table.room.seed + 1)
    hand = race.timeline.add(0, Hand(look, point(edge), race.table.edge(heading, 700), lift=8))
    time = 0.0
    while time < race.now:
        seconds = race.rng.uniform(0.2, 0.5)
        time += seconds
        hand.change(time, seconds, xy=point(edge + race.rng.uniform(-14, 14, 2)), grip=race.rng.random())


# Horses


def knock_over(race: StagedRace, horse: Horse, heading: float | None = None) -> None:
    """A passing hand topples a horse, which lies a little off its spot until it is next picked up."""
    piece = race.horses[horse]
    race.reach(piece.last.xy, race.table.pieces.size, grip=0.2)
    heading = race.rng.uniform(0, 360) if heading is None else heading
    rolled = piece.last.xy + direction(heading) * race.table.pieces.size * ROLL
    piece.change(race.now, xy=point(rolled), heading=heading + 90, fallen=True)
    race.leave()
    race.wait(1)


def stand_behind(race: StagedRace, horse: Horse, other: Horse) -> None:
    """A horse is nudged until, for the camera, it is right behind another. Keeping to its space is up to the caller."""
    race.take(horse)
    race.carry(horse, behind(race, other))
    race.note_space(horse, race.positions[horse])
    race.leave()
    race.wait(1)


def behind(race: StagedRace, horse: Horse) -> Point:
    front = np.array(race.horses[horse].last.xy)
    away = front - race.table.camera.position[:2]
    return point(front + away / np.linalg.norm(away) * race.table.pieces.size * 1.02)


def scatter_sweets(race: StagedRace, count: int = 6) -> list[Point]:
    """Sweets and dice, most in the horses' colours, are left on the board clear of the horses. Says where."""
    size = race.table.track.picture.shape[1::-1]
    taken = np.array([piece.last.xy for piece in race.horses.values()])
    spots = race.board.to_table(race.rng.uniform(0.05, 0.95, (10 * count, 2)) * size)[:, :2]
    clear = spots[np.linalg.norm(spots[:, None] - taken, axis=2).min(1) > 2 * race.table.pieces.size]
    for xy in clear[:count]:
        race.reach(point(xy), 10)
        race.timeline.add(race.now, random_clutter(race.rng, point(xy), pick(race.rng, ("sweet", "sweet", "die"))))
    race.leave()
    race.wait(1)
    return [point(xy) for xy in clear[:count]]


# Cards that are no turn


def tidy_piles(race: StagedRace) -> None:
    """The played cards are pushed into one neat pile, with the last one still on top."""
    xy = point(np.add(race.table.piles[0], (4, 14)))
    race.reach(race.played[-1].last.xy, 4, grip=0.2)
    seconds = race.reach(xy, 4, grip=0.6)
    for card in race.played:
        card.change(race.now, seconds, xy=xy, angle=90 + race.rng.normal(0, 1.5))
    race.dwell()
    race.leave()
    race.wait(1.5)


def clear_piles(race: StagedRace, leave: int = 0) -> None:
    """The played cards are taken away, but for the `leave` lowest, which come to light again."""
    race.played, taken = race.played[:leave], race.played[leave:]
    race.reach(taken[-1].last.xy, 4)
    race.dwell()
    outside = race.table.edge(race.player.seat, OUT_OF_SIGHT_MM)
    seconds = race.reach(outside, HOVER_MM)
    for card in taken:
        card.change(race.now, seconds, arc=12, xy=outside, lift=HOVER_MM - 4)
        card.set(race.now, None)
    race.leave()
    race.wait(1.5)


def deal_again(race: StagedRace) -> None:
    clear_piles(race)
    race.shuffle()
    race.wait(2)


@contextmanager
def cards_on_show(race: StagedRace, cards: Sequence[Card | Picture], xy: Point) -> Iterator[None]:
    """A player puts cards down face up in a fan, and takes them back afterwards."""
    flats = [race.table.card(card, np.add(xy, (9 * i, 13 * i)), 14 * i) for i, card in enumerate(cards)]
    start = race.now
    actors = [race.bring(flats[0])]
    held = actors[0].at(start + 1e-6) or flats[0]
    for flat in flats[1:]:
        actors.append(race.timeline.add(start, replace(flat, xy=held.xy, lift=held.lift)))
        actors[-1].set(race.now, flat, race.now - start, arc=12)
    race.dwell()
    race.leave()
    race.wait(1.5)
    yield
    played, race.played = race.played, actors
    clear_piles(race)
    race.played = played


def sleeved(edition: Edition) -> Edition:
    """The cards in plastic sleeves: a pale rim, and a haze over the print."""
    pictures = {}
    for key, picture in edition.card_pictures.items():
        padded = cv2.copyMakeBorder(picture, 9, 16, 9, 9, cv2.BORDER_CONSTANT, value=(170, 175, 180))
        pictures[key] = cv2.convertScaleAbs(padded, alpha=0.82, beta=42)
    return replace(edition, card_pictures=pictures)


def mat_like_the_cards(race: StagedRace) -> None:
    """Call it first: the piles lie on a mat in the colour of the cards' rims, so that their edges hardly show."""
    rim = np.median(next(iter(race.table.edition.card_pictures.values()))[4], axis=0).astype(np.uint8)
    mat = np.full((112 * len(race.table.piles) + 20, 2 * PILE_REACH, 3), rim)
    race.timeline.add(0, Flat(mat, point(np.mean(race.table.piles, axis=0)), 2 * PILE_REACH))


def playing_card(seed: int) -> Picture:
    """A card of another game."""
    rng = np.random.default_rng(seed)
    picture = np.full((528, 378, 3), WHITE, np.uint8)
    ink, count = pick(rng, (BLACK, (40, 30, 200))), pick(rng, (4, 6, 8))
    for xy in ((44, 56), (334, 472)):
        stamp(picture, lettering(str(count), FONTS[1], 56), xy, ink)
    for x in (126, 252):
        for y in np.linspace(120, 408, count // 2):
            fill(picture, ring_xy((x, y), 42, 4), ink)
    return picture


# Light and camera


def switch_lamp(race: StagedRace, gain: tuple[float, float, float] = (0.95, 1.2, 1.45)) -> None:
    exposure = race.timeline.exposure
    exposure.change(race.now, light=tuple(np.multiply(exposure.last.light, gain).tolist()))
    race.wait(0.5)


@contextmanager
def exposure_swing(race: StagedRace) -> Iterator[None]:
    """The camera answers a dark sleeve: brighter and bluer while it is there, and slow to come back."""
    exposure, start = race.timeline.exposure, race.now
    settled = exposure.last.light
    exposure.change(start + 1.2, 0.8, light=tuple(np.multiply(settled, (1.4, 1.25, 1.1)).tolist()))
    yield
    race.now = max(race.now, start + 2.4)
    exposure.change(race.now, 1.2, light=settled)


def hunt_focus(race: StagedRace) -> None:
    for defocus in (4.0, 1.0, 2.5, 0.0):
        race.wait(0.45)
        race.timeline.exposure.change(race.now, 0.45, defocus=defocus)


@contextmanager
def players_shadow(race: StagedRace) -> Iterator[None]:
    """Someone leans between the lamp and half of the board."""
    heading = race.rng.uniform(0, 360)
    outside = point(direction(heading) * 900)
    shade = race.timeline.add(race.now, Shade(outside, heading, depth=race.rng.uniform(0.35, 0.55), softness=14))
    race.wait(0.8)
    shade.change(race.now, 0.8, xy=(0.0, 0.0))
    yield
    race.wait(0.8)
    shade.change(race.now, 0.8, xy=outside)
    shade.set(race.now, None)


def glare(race: StagedRace, xy: Point, radius: float = 45, strength: float = 0.6, speckle: float = 0.4) -> None:
    """A lamp's reflection, there from the first frame. From a strength of about 1 it wipes out the print."""
    race.timeline.add(0, Glare(xy, radius, strength, speckle))


def bump_board(race: StagedRace, by: Point = (-14, 11), turn: float = 4) -> None:
    """The board slides, with the horses and all else that is on it."""
    board, size = race.board, race.board.picture.shape[1::-1]
    race.wait(0.25)
    race.timeline.board.change(race.now, 0.25, xy=point(np.add(board.xy, by)), angle=board.angle + turn)
    for thing in race.timeline.on_table(race.now):
        was = board.to_picture(thing.last.xy)
        if thing in race.horses.values() or np.all((was > 0) & (was < size)):
            facing = "angle" if isinstance(thing.last, Flat) else "heading"
            turned = {facing: getattr(thing.last, facing) + turn}
            thing.change(race.now, 0.25, xy=point(race.board.to_table(was)), **turned)
    race.wait(1)


def bump_camera(race: StagedRace, by: Point = (13, -9)) -> None:
    exposure = race.timeline.exposure
    exposure.change(race.now, shift=point(np.add(exposure.last.shift, by)), defocus=3.0)
    exposure.change(race.now + 0.3, defocus=0.0)
    race.wait(1)
