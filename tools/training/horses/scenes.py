"""Crowded, awkward tables for the horse model to learn from, seen through the product's own preprocessing."""

from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from tools.simulator.artwork.other_boards import random_print
from tools.simulator.render import Figure, Flat, Glare, Hand, HandLook, Renderer, Room, Scene, Shade
from tools.simulator.render.camera import rotation
from tools.training.horses.bodies import leaning_in, paint_over, pointing
from tools.training.horses.cards import at_edge, bets, fan, loose_card
from tools.training.horses.crowds import CLUTTER, crowd
from tools.training.horses.photos import owners_photo, warm_lamp
from vision.board.geometry import Board
from vision.horses.overhead import CELL_PX, flatten, overhead
from vision.reading import Array, Picture

# One scene in so many dwells on what is no horse: fallen pieces, cards and glare. More would make it doubt real horses.
LITTERED_EVERY = 14
SCENES_PER_PRINT = 3  # drawing a print costs as much as the rest of a scene


@dataclass(frozen=True, eq=False)
class Example:
    pictures: Array  # (2, h, w, 3) uint8: Overhead's live and empty
    maps: Array  # (rows, columns, 5) float16: Overhead's layout, then the shares under a hand and under other cover
    pieces: Array  # (n, 8): x, y, class, the share of it that shows, its width, and its paint


@lru_cache(maxsize=1)
def _print(index: int) -> Picture:
    return random_print(np.random.default_rng([index, 10]))


def example(seed: int) -> Example:
    rng = np.random.default_rng([seed, 11])
    picture = _print(seed // SCENES_PER_PRINT)[..., rng.permutation(3) if seed % SCENES_PER_PRINT == 2 else slice(3)]
    board_mm = rng.uniform(340, 560)
    fold, curl = (rng.uniform(0.5, 5) * (rng.random() < 0.3) for _ in range(2))
    flat = Flat(picture.copy(), (0, 0), board_mm, fold=fold, curl=curl)
    renderer = Renderer(_room(rng, seed), flat.corners[:, :2] + rng.normal(0, 10, 2))
    littered = seed % LITTERED_EVERY == LITTERED_EVERY - 1
    placed = crowd(rng, flat, renderer.camera.position[:2], littered)
    scene = _disturbed(rng, Scene(flat, pieces=tuple(figure for figure, _ in placed)), littered)
    image, truth = renderer.render(scene), renderer.truth(scene)
    parts = [part for draw in (pointing, leaning_in) if rng.random() < 0.16 for part in draw(rng, flat)]
    body = np.zeros_like(truth.hand)
    if parts:
        image, body = paint_over(rng, image, parts, renderer)
    if rng.random() < 0.15:
        image = _shaken(rng, image)

    points = rng.random((60, 2)) * flat.picture.shape[1::-1]
    seen = renderer.camera.to_frame(flat.to_table(points)) + rng.normal(0, rng.uniform(0.1, 1.2), points.shape)
    board = Board.fit("", owners_photo(flat.picture, rng), points, seen, renderer.room.frame_wh)
    view = overhead(image, board)
    masks = flatten(np.dstack([truth.hand | body, truth.cover & ~body]).astype(np.uint8) * 255, board)
    masks = cv2.resize(masks, None, fx=1 / CELL_PX, fy=1 / CELL_PX, interpolation=cv2.INTER_AREA) / 255
    rows = []
    for (figure, kind), visible in zip(placed, truth.visible, strict=False):
        if kind != CLUTTER or (littered and figure.fallen):
            foot_xy = renderer.camera.to_frame(flat.to_table(flat.to_picture(figure.xy)))
            in_frame = ((foot_xy > 6) & (foot_xy < np.subtract(board.frame_wh, 6))).all()
            x, y = view.from_picture(board.to_picture(foot_xy))[0]
            width = figure.size / board_mm * flat.picture.shape[1] * view.scale
            showing = visible * in_frame * (1 - _share_under(body, figure, renderer))
            rows.append([x, y, kind, showing, width, *figure.paint])
    maps = np.dstack([view.layout.transpose(1, 2, 0), masks * view.in_frame[..., None]])
    return Example(np.stack([view.live, view.empty]), maps.astype(np.float16), np.array(rows, np.float32))


def _shaken(rng: Generator, image: Picture) -> Picture:
    reach = rotation(rng.uniform(0, 180))[0] * rng.uniform(0.0015, 0.0055) * image.shape[1]
    ends = (np.round(7 + sign * reach).astype(int).tolist() for sign in (-1, 1))
    streak = cv2.line(np.zeros((15, 15), np.float32), *ends, (1,))
    return cv2.filter2D(image, -1, streak / streak.sum())


def _share_under(mask: Array, figure: Figure, renderer: Renderer) -> float:
    xyz = figure.solid.xyz[::40] * figure.size
    xyz[:, :2] = xyz[:, :2] @ rotation(figure.heading).T + figure.xy
    x, y = np.clip(renderer.camera.to_frame(xyz), 0, np.subtract(mask.shape[::-1], 1)).astype(int).T
    return float(mask[y, x].mean())


def _room(rng: Generator, seed: int) -> Room:
    tilt = rng.uniform(0, 45) if rng.random() < 0.75 else rng.uniform(45, 62)
    width = int(rng.choice([400, 480, 560, 640, 720, 800, 960] if tilt < 45 else [640, 800, 960]))
    room = Room.random(
        seed,
        frame_wh=(width, width * 3 // 4),
        tilt=tilt,
        turn=rng.normal(0, 12) + 180 * rng.integers(2) if rng.random() < 0.8 else rng.uniform(0, 360),
        field=rng.uniform(42, 72),
        fill=rng.uniform(0.88, 1.05),
        jpeg=int(rng.integers(35, 95)) if rng.random() < 0.85 else None,
    )
    if rng.random() < 0.15:  # light from all round: hardly any shadow
        room = replace(room, shadow=(rng.uniform(0.85, 0.97),) * 3)
    elif rng.random() < 0.15:  # one bare lamp
        room = replace(room, shadow=tuple(np.multiply(room.shadow, rng.uniform(0.35, 0.45) / room.shadow[1])))
    if rng.random() < 0.2:
        room = replace(room, cast=tuple(warm_lamp(rng)))
    return replace(room, noise=room.noise * float(rng.choice([0.3, 0.6, 1, 1, 2.2])))


def _disturbed(rng: Generator, scene: Scene, littered: bool) -> Scene:
    """Adds hands (some carrying a piece), cards, glare and players' shadows."""
    assert scene.board is not None
    half = np.abs(scene.board.corners[0, :2])

    def spot() -> tuple[float, float]:
        return tuple(rng.uniform(-half, half))

    hands, carried, cards = [], [], []
    for _ in range(rng.choice([0, 1, 2], p=(0.45, 0.45, 0.1))):
        cards += bets(rng, scene.board)
    if rng.random() < 0.25:
        edge, outwards = at_edge(rng, scene.board)
        grip_xy = edge + outwards * rng.uniform(-30, 60)
        cards += fan(rng, grip_xy, outwards)
        hands.append(Hand(_look(rng), tuple(grip_xy - 15 * outwards), tuple(grip_xy + outwards), cards[-1].lift, 0.9))
    for _ in range(rng.choice([0, 1, 2], p=(0.36, 0.5, 0.14))):
        xy, back = spot(), rng.normal(0, 1, 2)
        if rng.random() < 0.3:  # only its fingertips are over the board
            edge, outwards = at_edge(rng, scene.board)
            xy, back = tuple(edge - outwards * rng.uniform(0, 60)), outwards + back / 3
        elif rng.random() < 0.5:  # at a piece
            xy = tuple(scene.pieces[rng.integers(len(scene.pieces))].xy + rng.normal(0, 10, 2))
        smear = tuple(rng.normal(0, 11, 2) * (rng.random() < 0.4))
        hand = Hand(_look(rng), xy, tuple(xy + back), rng.uniform(5, 60), rng.random() ** 0.6, smear)
        hands.append(hand)
        if hand.lift > 30 and hand.grip > 0.6:
            piece = scene.pieces[rng.integers(len(scene.pieces))]
            carried.append(replace(piece, xy=xy, lift=hand.lift - piece.size * 0.8, fallen=False))
    for _ in range(rng.choice([0, 1, 3], p=(0.3, 0.4, 0.3) if littered else (0.55, 0.3, 0.15))):
        cards.append(loose_card(rng, scene.board, spot()))
    glare = [
        Glare(spot(), rng.uniform(15, 130), rng.uniform(0.1, 1.15) ** 2, rng.random() * (rng.random() < 0.4))
        for _ in range(rng.choice([0, 1, 2], p=(0.55, 0.35, 0.1)))
    ]
    if littered and rng.random() < 0.25:
        glare.append(Glare(spot(), rng.uniform(25, 80), rng.uniform(1, 1.5), rng.uniform(0, 0.3)))
    if rng.random() < 0.25:  # glints no larger than a horse
        glare += [Glare(spot(), rng.uniform(4, 16), rng.uniform(0.3, 1.3), rng.random()) for _ in range(5)]
    shades = [
        Shade(spot(), rng.uniform(0, 360), rng.uniform(0.15, 0.75), rng.uniform(2, 40), rng.choice([50, 90, 200, 2000]))
        for _ in range(rng.choice([0, 1, 2], p=(0.55, 0.35, 0.1)))
    ]
    pieces = (*scene.pieces, *carried)
    defocus = rng.uniform(0.6, 1.6) * (rng.random() < 0.06)
    return Scene(scene.board, tuple(cards), pieces, tuple(hands), tuple(glare), tuple(shades), defocus=defocus)


def _look(rng: Generator) -> HandLook:
    look = HandLook.random(int(rng.integers(2**31)))
    skin = np.multiply(look.skin, rng.uniform(0.6, 1.05) * rng.uniform(0.93, 1.07, 3))
    return replace(look, skin=tuple(skin), size=look.size * rng.uniform(1, 1.3), mottle=(None, 2.0)[rng.integers(2)])
