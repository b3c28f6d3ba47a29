"""Finds the pieces that stand on the board, and what hides it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.loader import load
from vision.board.geometry import Board
from vision.horses.overhead import BLOCK_PX, CELL_PX, Overhead, cell_centres, in_px, overhead, overhead_within
from vision.reading import COLOURS, Array, Frame, Picture, Piece, Window

# The model's output channels. Training reads the same names.
FOOT, HAND, COVER = 0, 1, 2  # logits: a base is centred here; a hand or sleeve; a card or glare that hides the print
OFFSET = slice(3, 5)  # from the cell's centre to the base's, in cells
COLOUR = slice(5, 12)  # logits for COLOURS, then any other colour
PAINT = slice(12, 15)
WIDTH = 15  # the logarithm of its width, against USUAL_WIDTH_PX
CHANNELS = 16
USUAL_WIDTH_PX = 17
GLARE_ADDS = 15  # levels at least, in every channel
UNREAD = 12.0  # minus this is the logit of everything in a part that is not read

FAINTEST = 0.2  # weaker answers are not reported at all
CONFIDENT = 0.5  # from here on, a piece is more likely there than not
SAME_FOOT_PX = 6.5  # overhead px: the smallest bases are 11 wide, so votes closer than this are for one piece
TALLEST = 2.5  # widths: the head of so tall a pawn is round, and can pass for a second base
SAME_PIECE = 0.9  # of its width: votes this close that agree on the colour are for one piece too
# A piece changes the picture round its foot, even on its own colour. This is the change, as the RMS of log ratios over
# a square so wide, that 19 in 20 exceed; and the log odds lost for each unit short of it, as by a glint on the print.
USUAL_CHANGE, CHANGE_PX, DOUBT_PER_CHANGE = 0.23, 15, 20


@dataclass(frozen=True, eq=False)
class HorseReading:
    pieces: tuple[Piece, ...]  # the most confident first
    hidden: Array  # for each of the model's cells, from 0 to 1
    hand: Array
    _view: Overhead

    def gain_if_gone(self, cell: tuple[int, int]) -> Array:
        """The factor by which each channel of this cell would change if the board were bare there."""
        rows, columns = (slice(max(0, at - 1) * CELL_PX, (at + 2) * CELL_PX) for at in cell)
        live, empty = (picture[rows, columns].mean(axis=(0, 1)) + 1 for picture in (self._view.live, self._view.empty))
        return empty / live


def read_horses(image: Picture, board: Board) -> HorseReading:
    view = overhead(image, board)
    return _read(view, [np.s_[0 : view.in_frame.shape[0], 0 : view.in_frame.shape[1]]])


def read_within(frame: Frame, board: Board, windows: Sequence[Window], glance: Picture) -> HorseReading:
    """Only those cells are read, and the rest comes out as bare. `glance` has the colour of every cell."""
    blocks = _in_blocks(windows, glance.shape)
    return _read(overhead_within(frame, board, blocks, glance), blocks)


def _read(view: Overhead, blocks: Sequence[Window]) -> HorseReading:
    answer = np.full((CHANNELS, *view.in_frame.shape), -UNREAD, np.float32)
    for cells in blocks:
        pictures = np.stack([*cv2.split(view.live[in_px(cells)]), *cv2.split(view.empty[in_px(cells)])])
        inputs = {"pictures": pictures[None], "layout": view.layout[None, :, *cells].copy()}
        answer[:, *cells] = load("horses").run(None, inputs)[0][0]
    return decode(answer, view)


def _in_blocks(windows: Sequence[Window], shape: tuple[int, ...]) -> list[Window]:
    """The windows grown to the model's whole blocks, and joined where they then overlap."""
    block = BLOCK_PX // CELL_PX
    mask = np.zeros((shape[0] // block, shape[1] // block), np.uint8)
    boxes = [(x.start // block, y.start // block, -(-x.stop // block), -(-y.stop // block)) for y, x in windows]
    while True:
        for left, top, right, bottom in boxes:
            mask[top:bottom, left:right] = 1
        found = cv2.connectedComponentsWithStats(mask, connectivity=4)[2][1:].tolist()
        boxes = [(left, top, left + width, top + height) for left, top, width, height, _ in found]
        if all(width * height == area for *_, width, height, area in found):
            return [(slice(y0 * block, y1 * block), slice(x0 * block, x1 * block)) for x0, y0, x1, y1 in boxes]


def decode(answer: Array, view: Overhead) -> HorseReading:
    """The reading in the model's answer (CHANNELS, rows, columns)."""
    foot, hand, cover = 0.5 + 0.5 * np.tanh(answer[[FOOT, HAND, COVER]] / 2)
    on_board = view.layout[2] > 0
    hand = hand * view.in_frame
    hidden = np.maximum(np.minimum(hand + cover, 1), ~view.in_frame)
    middles = np.s_[CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX]
    lit = cv2.inRange(cv2.subtract(view.live[middles], view.empty[middles]), (GLARE_ADDS,) * 3, (255,) * 3) > 0
    hand = hand * ~_islands_of_glare(hidden > 0.5, (cover > hand) | lit, on_board)
    # A base is wider than two cells, so what seems to stand in the outermost ones is the table showing at the edge.
    inside = cv2.erode(on_board.astype(np.uint8), np.ones((3, 3), np.uint8))
    pieces = _pieces(answer, foot * (1 - hand) * inside * view.in_frame, view)
    return HorseReading(pieces, hidden, hand, view)


def _islands_of_glare(hidden: Array, covered: Array, on_board: Array) -> Array:
    """Hidden patches that are mostly cover and lie wholly within the board. A hand has an arm that leads off it."""
    count, patches = cv2.connectedComponents(hidden.view(np.uint8))
    cover, area, outside = (
        np.bincount(patches[hidden & mask], minlength=count) for mask in (covered, on_board, ~on_board)
    )
    return ((2 * cover > area) & (outside == 0))[patches]


def _pieces(answer: Array, foot: Array, view: Overhead) -> tuple[Piece, ...]:
    """Each cell near a base votes for its centre, colour and paint; votes for one base are pooled."""
    voting = foot > FAINTEST
    strength, votes = foot[voting], answer[:, voting].T
    xy = cell_centres(*foot.shape)[voting] + votes[:, OFFSET] * CELL_PX
    odds = np.exp(votes[:, COLOUR] - votes[:, COLOUR].max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    colours, leans = odds.argmax(axis=1), view.layout[:2, voting].T
    pieces, free = [], np.ones(len(xy), bool)
    for best in np.argsort(-strength):
        if not free[best]:
            continue
        apart = np.linalg.norm(xy - xy[best], axis=1)
        weight = strength**2 * (free & (apart < SAME_FOOT_PX))
        weight /= weight.sum()
        width = USUAL_WIDTH_PX * np.exp(weight @ votes[:, WIDTH])
        free &= (apart >= SAME_FOOT_PX) & ((apart >= SAME_PIECE * width) | (colours != colours[best]))
        free &= ~((colours == colours[best]) & _on_its_body(xy - weight @ xy, leans[best] * width, width))
        x, y = view.to_picture(weight @ xy).tolist()
        paint = np.clip(weight @ votes[:, PAINT], 0, 1)
        confidence = _tempered(float(strength[best]), view, weight @ xy)
        if confidence > FAINTEST:
            pieces.append(Piece((x, y), confidence, (weight @ odds)[: len(COLOURS)], paint, width / view.scale))
    return tuple(sorted(pieces, key=lambda piece: -piece.confidence))


def _tempered(confidence: float, view: Overhead, foot_xy: Array) -> float:
    """Less confident where the board looks much as it does when empty."""
    live, empty = (cv2.getRectSubPix(seen, (CHANGE_PX,) * 2, foot_xy.tolist()) for seen in (view.live, view.empty))
    change = np.sqrt(np.mean(np.log((live + 20.0) / (empty + 20.0)) ** 2))  # the 20 keeps noise in black from counting
    odds = confidence * np.exp(-DOUBT_PER_CHANGE * max(USUAL_CHANGE - change, 0))
    return float(odds / (odds + 1 - confidence))


def _on_its_body(from_foot_xy: Array, lean_xy: Array, width: float) -> Array:
    """Which points a piece may stand in front of. `lean_xy` is how far it leans for each width of its height."""
    height = np.clip(from_foot_xy @ lean_xy / (lean_xy @ lean_xy + 1e-6), 0, TALLEST)
    return np.linalg.norm(from_foot_xy - height[:, None] * lean_xy, axis=1) < width / 2
