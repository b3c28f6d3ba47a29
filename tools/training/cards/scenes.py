"""Small flat pictures of cards on a table: spread out, scattered or piled, under hands, shadows and glare."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from tools.simulator.artwork.ink import BLACK, WHITE, fill, hsv, mix, pick, ring_xy, stroke
from tools.simulator.artwork.other_cards import any_colour
from tools.simulator.render.surfaces import clouds
from tools.training.cards.stock import CARD_PX, Stock
from vision.cards.finder import EDGE_PX, LENGTHS_PX
from vision.geometry import corners_of, homography, project, rectangle
from vision.reading import Array, Picture, Quad

SCENE_PX = 160
FINER = 2  # a scene is drawn this many times larger and then shrunk, as the finder shrinks a frame
DRAWN_PX = FINER * SCENE_PX
_HAND = 255  # among the cards' numbers in the map of what is on top


@dataclass(frozen=True, eq=False)
class Scene:
    picture: Picture
    quads: Array  # (n, 4, 2)
    shown: Array  # (n,): the share of each card that is in view. What a hand hides counts half
    edges: Array  # uint8, at half the picture's size: 255 on the cards' visible edges


def make_scene(rng: Generator, stock: Stock) -> Scene:
    odd_size = rng.random() < 0.1  # a panel on a large card is no card
    length = FINER * np.exp(rng.uniform(*np.log((24, 220) if odd_size else np.multiply(LENGTHS_PX, (1, 1.08)))))
    camera = _camera(rng, length)
    picture = _backdrop(pick(rng, stock.tables), rng, camera, rng.uniform(0.5, 2) / 88)
    if scanned := rng.random() < 0.04:  # under a flatbed's white lid
        picture[:] = rng.integers(235, 250)
    if on_board := not scanned and rng.random() < 0.2:
        board = pick(rng, stock.boards)
        to_scene = camera @ _placed(rng, np.exp(rng.uniform(-0.4, 1.4)) / 132, board)
        cv2.warpPerspective(board, to_scene, picture.shape[:2], picture, borderMode=cv2.BORDER_TRANSPARENT)
    on_top = np.zeros(picture.shape[:2], np.uint8)
    _clutter(picture, np.zeros_like(on_top), rng, length)
    quads: list[Quad] = []
    deck, areas = pick(rng, stock.decks), []
    edge, shadow_xy = rng.uniform(0, 0.3 if scanned else 0.75) ** 2, rng.normal(0, 1, 2)
    poses = [] if on_board and rng.random() < 0.7 else _poses(rng, deck[0], DRAWN_PX / length, scanned)
    for x, y, angle in poses:
        card = pick(rng, pick(rng, stock.decks) if rng.random() < 0.05 else deck)
        corners = rectangle(1, card.shape[0] / CARD_PX, centred=True) + rng.normal(0, 0.003, (4, 2))
        quad = project(camera @ _motion(angle + np.pi * rng.integers(2), 1, (x, y)), corners)
        if area := _lay(picture, on_top, card, quad, len(quads) + 1, (edge, shadow_xy), rng.normal(0.97, 0.015)):
            quads.append(quad)
            areas.append(area)
    under_hands = on_top.copy()
    if rng.random() < 0.12:
        _hand(picture, on_top, rng, length)
    if rng.random() < 0.2:
        _clutter(picture, on_top, rng, length / 2)
    counts = sum(cv2.calcHist([each], [0], None, [256], [0, 256]).ravel() for each in (on_top, under_hands))
    shown = np.asarray(counts)[1 : len(quads) + 1] / 2 / np.array(areas)
    edges = cv2.compare(cv2.morphologyEx(under_hands, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)), 0, cv2.CMP_GT)
    edges = cv2.resize(edges, (SCENE_PX // EDGE_PX,) * 2, interpolation=cv2.INTER_AREA)
    return Scene(_photographed(picture, rng), (np.reshape(quads, (-1, 4, 2)) + 0.5) / FINER - 0.5, shown, edges)


def _motion(angle: float, zoom: float, shift_xy: tuple[float, float]) -> Array:
    cos, sin = zoom * np.cos(angle), zoom * np.sin(angle)
    return np.array([[cos, -sin, shift_xy[0]], [sin, cos, shift_xy[1]], [0, 0, 1]])


def _camera(rng: Generator, length: float) -> Array:
    """From the table, in card lengths, to the drawing."""
    tilt = min(abs(rng.normal(0, 0.45)), 0.9)
    slant = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt) / rng.uniform(6, 20), 1]])
    roll = pick(rng, (rng.normal(0, 0.1), rng.uniform(0, np.pi)))
    turn = pick(rng, (rng.normal(0, 0.05), rng.uniform(0, np.pi)))
    return _motion(roll, length, (DRAWN_PX / 2, DRAWN_PX / 2)) @ slant @ _motion(turn, 1, (0, 0))


def _placed(rng: Generator, zoom: float, picture: Picture) -> Array:
    """From a picture to the table, with some point of it in the middle."""
    x, y = rng.random(2) * picture.shape[1::-1]
    return _motion(pick(rng, (0, rng.uniform(0, 2 * np.pi))), zoom, (0, 0)) @ _motion(0, 1, (-x, -y))


def _backdrop(top: Picture, rng: Generator, camera: Array, zoom: float) -> Picture:
    to_scene = camera @ _placed(rng, zoom, top)
    return cv2.warpPerspective(top, to_scene, (DRAWN_PX, DRAWN_PX), borderMode=cv2.BORDER_REFLECT)


def _poses(rng: Generator, card: Array, span: float, in_rows: bool) -> list[Array]:
    """x, y and angle of each card, the lowest first, on a table that is `span` card lengths across."""
    kind, aspect = rng.random(), card.shape[0] / CARD_PX
    if in_rows or kind < 0.4:  # some of them touching
        gap = pick(rng, (0.005, 0.03, 0.08, 0.15, 0.2, 0.35))
        cells = (np.indices((4, 5)).reshape(2, -1).T - (1, 2) - rng.random(2)) * (1 + gap, aspect + gap)
        return [np.append(xy, 0) + rng.normal(0, 0.22 * gap, 3) for xy in cells if rng.random() < 0.7]
    reach = 0.36 * max(span, 2)
    if kind < 0.8:
        return list(rng.uniform(-1, 1, (rng.integers(1, 6), 3)) * (reach, reach, np.pi))
    poses = []
    for corner in rng.permutation(4)[: rng.integers(2, 4)]:
        middle = np.append(rectangle(1.35 * reach, 1.35 * reach, centred=True)[corner], rng.uniform(0, np.pi))
        middle[:2] += rng.normal(0, 0.15, 2)
        scatter = np.array([1, 1, 0]) * rng.uniform(0.03, 0.22) + (0, 0, pick(rng, (0.1, 0.3, 0.6, 2, 2)))
        poses += list(middle + rng.normal(0, scatter, (rng.integers(1, 4), 3)))
    return poses


def _lay(
    picture: Picture, on_top: Array, card: Array, quad: Quad, number: int, edge: tuple[float, Array], gain: float
) -> int:
    """Draws a card with the thin shadow of its edge, given as darkness and shift. Gives its area in the picture."""
    left, top = np.maximum(quad.min(axis=0) - 5, 0).astype(int)
    right, bottom = np.minimum(quad.max(axis=0) + 6, DRAWN_PX).astype(int)
    if min(right - left, bottom - top) < 12:
        return 0
    window, size = np.s_[top:bottom, left:right], (right - left, bottom - top)
    to_window = homography(corners_of(card) - 0.5, quad - (left, top))
    warped = cv2.warpPerspective(card, to_window, size, borderMode=cv2.BORDER_REPLICATE)
    alpha = cv2.warpPerspective(np.ascontiguousarray(card[..., 3]), to_window, size)
    darkness, (x, y) = edge
    shadow = cv2.blur(cv2.warpAffine(alpha, np.array([[1, 0, x], [0, 1, y]]), size), (3, 3))
    light = cv2.cvtColor(cv2.convertScaleAbs(shadow, alpha=-darkness, beta=255), cv2.COLOR_GRAY2BGR)
    below = cv2.multiply(picture[window], light, scale=1 / 255)
    face = cv2.convertScaleAbs(cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), alpha=gain)
    cover = alpha * np.float32(1 / 255)
    picture[window] = cv2.blendLinear(face, below, cover, 1 - cover)
    on_top[window][inside := alpha > 127] = number
    return int(np.count_nonzero(inside))


def _hand(picture: Picture, on_top: Array, rng: Generator, length: float) -> None:
    skin = hsv(rng.uniform(10, 30), rng.uniform(0.2, 0.6), rng.uniform(0.3, 0.95))
    to_scene = _motion(rng.uniform(0, 2 * np.pi), length, tuple(rng.random(2) * DRAWN_PX))
    limbs = [([(0, y), (-rng.uniform(0.5, 1), y * rng.uniform(1, 2))], 0.18, skin) for y in np.linspace(-0.3, 0.3, 5)]
    limbs += [([(0.2, 0), (0.5, 0)], 0.85, skin), ([(0.5, 0), (2, 0)], 0.6, skin)]
    limbs += [([(rng.uniform(1.4, 2.5), 0), (5, 0)], 0.85, any_colour(rng))]
    for ends, width, colour in limbs:
        line = project(to_scene, np.array(ends))
        stroke(picture, line, mix(colour, BLACK, 0.25), round(width * length), False)
        stroke(picture, line, colour, round(0.7 * width * length), False)
        stroke(on_top, line, _HAND, round(width * length), False)


def _clutter(picture: Picture, on_top: Array, rng: Generator, length: float) -> None:
    """Pieces, mugs, pens and crumbs."""
    for _ in range(pick(rng, (0, 0, 1, 3, 7))):
        xy, colour = rng.random(2) * DRAWN_PX, pick(rng, (any_colour(rng), any_colour(rng), WHITE))
        if rng.random() < 0.25:
            stroke(picture, xy + rng.normal(0, length, (2, 2)), colour, int(rng.integers(1, 7)))
            continue
        outline = ring_xy((0, 0), length * rng.uniform(0.25, 0.75) ** 2, pick(rng, (3, 5, 6, 20, 20, 20)), rng.random())
        outline *= rng.uniform(0.6, 1, 2)
        fill(picture, xy + outline + rng.normal(0, 3, 2), mix(colour, BLACK, 0.6))
        fill(picture, xy + outline, colour)
        fill(on_top, xy + outline, _HAND)


def _photographed(drawing: Picture, rng: Generator) -> Picture:
    wh = (SCENE_PX, SCENE_PX)
    picture = cv2.resize(drawing, wh, interpolation=cv2.INTER_AREA).astype(np.float32)
    light = 1 + 0.08 * clouds(rng, wh, (120, 120))
    if rng.random() < 0.35:  # a shadow, with a hard or a soft edge
        shade = np.clip(clouds(rng, wh, (110, 110)) * pick(rng, (1, 3, 12)), 0, 1)
        light *= 1 - rng.uniform(0.15, 0.7) * shade
    picture *= cv2.merge([light] * 3)
    if rng.random() < 0.2:
        veil = np.clip(clouds(rng, wh, (70, 70)) - 0.4, 0, 1) * rng.uniform(0.2, 0.85)
        picture += (255 - picture) * cv2.merge([veil] * 3)
    exposure = pick(rng, (rng.uniform(0.25, 0.7), rng.uniform(0.7, 1), rng.uniform(0.7, 1), rng.uniform(1, 1.25)))
    picture = cv2.GaussianBlur(picture * exposure, (5, 5), pick(rng, (0.3, 0.3, 0.45, 0.6, rng.uniform(0.5, 1.1))))
    picture += cv2.merge([rng.standard_normal(wh, np.float32) * rng.uniform(0, 1.7) ** 2] * 3)
    photo = np.clip(picture, 0, 255).astype(np.uint8)
    if rng.random() < 0.4:
        jpeg = cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 95))])[1]
        photo = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    return photo
