"""Finds the board and which side is up, and keeps hold of it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.board import guesses
from vision.board.geometry import Board
from vision.board.guesses import Features, corner_gap
from vision.board.landmarks import Alignment, Template, plausible
from vision.board.lines import from_lines
from vision.reading import Array, Picture

PRINT_SIDE_PX = 560  # root of the area at which a print's features are taken
FRAME_SIDE_PX = 800  # the same for a frame: 1067x600 for a wide one
ROUGH_SHARE = 0.55  # of those sides, at which most boards are found in a third of the time
# Shares of a print's landmarks. The other side of a board, or a mirror of it, shares its frame and title at most.
FOUND_AGREEMENT = 0.4
FAIR_AGREEMENT = 0.6  # below this, the costly guess from lines is tried too
CERTAIN_AGREEMENT = 0.8
# A board is still where it was if this share of its landmarks is: arms may cover the rest.
HELD_AGREEMENT = 0.3
# Work px of slip that is worth a new fit. Less than this is tracking noise.
SLIPPED_PX = 0.9
# Correlation of coarse colours. Far below it the lines fit but the colours do not: that is another printing.
LEAST_LIKENESS = 0.3
GUESSES_TRIED = 4
# Of the board's side: a player taps the corners of the card, and its picture may have been cropped inside a margin.
TAP_SLIP = 0.2
# Merit by which a board found afresh must beat the one that is followed: a symmetric print also fits when turned.
CLEARLY_BETTER = 0.05
SLIGHT_SLIP = 0.012  # share of the board's length: well under the narrowest space


class BoardFinder:
    def __init__(self, pictures: Mapping[str, Picture]) -> None:
        self._templates = {name: Template(name, picture) for name, picture in pictures.items()}
        self._features: dict[tuple[str, float, bool], list[Features]] = {}
        self._look_alikes: dict[str, list[Array]] = {}

    def find(self, image: Picture, last: Board | None = None, thorough: bool = True) -> Board | None:
        """The board in a frame. If it is still where it `last` was, that very object.

        A search that is not `thorough` fails twenty times sooner, but may miss a plain print or a steep view.
        """
        if last and self.holds(image, last):
            return last
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        near = self._best(image, grey, [(last.name, last.homography)]) if last else None
        if near is None or near.agreement < CERTAIN_AGREEMENT:
            fresh = self._search(image, grey, thorough)
            if fresh and not (near and _found(near) and fresh.merit < near.merit + CLEARLY_BETTER):
                near = fresh
        return near.board if near and _found(near) else None

    def from_corners(self, image: Picture, corners_xy: ArrayLike) -> Board:
        """The board whose four corners a player tapped, in any order. The print decides the side and the way round.

        Where the print can be made out, it also corrects the taps. Raises ValueError if they outline no board.
        """
        quad, grey = _ring(corners_xy), cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        ways = [(name, plane) for name, side in self._templates.items() for plane in guesses.onto(side.picture, quad)]
        boards = [board for name, plane in ways if plausible(board := self._board(name, plane, grey))]
        if not boards:
            raise ValueError("those four corners do not outline a board")
        reach = TAP_SLIP * np.sqrt(cv2.contourArea(quad))
        alone = _blanked_beyond(image, quad)
        fits = (self._best(image, grey, ways), self._search(alone, cv2.cvtColor(alone, cv2.COLOR_BGR2GRAY)))
        near = [fit for fit in fits if fit and _found(fit) and corner_gap(fit.board.corners_xy, quad) < reach]
        if near:
            return max(near, key=lambda fit: fit.merit).board
        return max(boards, key=lambda board: self._templates[board.name].rough_merit(image, board))

    def holds(self, image: Picture, board: Board) -> bool:
        """Is the board still exactly there? Costs a few milliseconds."""
        if image.shape[1::-1] != board.frame_wh:
            return False
        in_place, slip_px = self._templates[board.name].drift(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), board)
        return in_place >= HELD_AGREEMENT and slip_px < SLIPPED_PX

    def line_up(self, image: Picture, board: Board) -> Board | None:
        """The board after a slip that is too slight to be mistaken for a step of a repetitive print."""
        near = self._best(image, cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), [(board.name, board.homography)])
        if near is None or not _found(near):
            return None
        slip = np.abs(near.board.corners_xy - board.corners_xy).max() / np.ptp(board.corners_xy, axis=0).max()
        return near.board if slip < SLIGHT_SLIP or near.agreement >= CERTAIN_AGREEMENT else None

    def _search(self, image: Picture, grey: Array, thorough: bool = True) -> Alignment | None:
        if not self._templates or min(grey.shape) < 32:
            return None
        best = None
        for batch in self._guesses(image, grey):
            best = _better(best, self._best(image, grey, batch))
            if best and best.agreement >= CERTAIN_AGREEMENT:
                break
            if not thorough and not (best and _found(best)):
                return None
        if not (best and _found(best) and best.agreement >= FAIR_AGREEMENT):
            pictures = {name: side.picture for name, side in self._templates.items()}
            best = _better(best, self._best(image, grey, from_lines(image, pictures, 2 * GUESSES_TRIED)))
        # A repetitive print may have been caught a step, a turn or a mirror away.
        while best and (best.agreement < 0.9 or best.board.mirrored):
            name, plane = best.board.name, best.board.homography
            if name not in self._look_alikes:
                self._look_alikes[name] = guesses.look_alikes(self._templates[name])
            rival = self._best(image, grey, [(name, plane @ alike) for alike in self._look_alikes[name]])
            if rival is None or rival.merit < best.merit + 0.02:
                break
            best = rival
        return best if best and _found(best) else None

    def _guesses(self, image: Picture, grey: Array) -> Iterator[list[tuple[str, Array]]]:
        """Batches of guesses, the cheapest first."""
        seen_at = cache(partial(Features.of, grey))
        for share, tilted in ((ROUGH_SHARE, False), (1, False), (1, True)):
            scale = share * min(1.5, FRAME_SIDE_PX / float(np.sqrt(grey.size)))
            backed = [
                (inliers, name, plane)
                for name in self._templates
                for printed in self._features_of(name, share, tilted)
                for mirrored in (False, True)
                for inliers, plane in guesses.from_features(printed, seen_at(scale), 4 / scale, mirrored)
                if plausible(self._board(name, plane, grey))
            ]
            backed.sort(key=lambda guess: -guess[0])
            yield [(name, plane) for _, name, plane in backed[:GUESSES_TRIED]]
        for quad in guesses.outlines(image):
            ways = [
                (name, plane) for name, side in self._templates.items() for plane in guesses.onto(side.picture, quad)
            ]
            ways.sort(key=lambda way: -self._templates[way[0]].rough_merit(image, self._board(way[0], way[1], grey)))
            yield ways[:GUESSES_TRIED]

    def _features_of(self, name: str, share: float, tilted: bool) -> list[Features]:
        if (key := (name, share, tilted)) not in self._features:
            grey = cv2.cvtColor(self._templates[name].picture, cv2.COLOR_BGR2GRAY)
            scale = share * PRINT_SIDE_PX / float(np.sqrt(grey.size))
            self._features[key] = [
                Features.of(grey, scale, squash) for squash in (guesses.tilts() if tilted else [None])
            ]
        return self._features[key]

    def _board(self, name: str, plane: Array, grey: Array) -> Board:
        return Board(name, self._templates[name].picture, plane, (grey.shape[1], grey.shape[0]))

    def _best(self, image: Picture, grey: Array, batch: Iterable[tuple[str, Array]]) -> Alignment | None:
        best = None
        for name, plane in batch:
            board = self._board(name, plane, grey)
            if plausible(board):
                best = _better(best, self._templates[name].align(image, grey, board))
        return best


def _ring(corners_xy: ArrayLike) -> Array:
    """Four corners clockwise in the frame, from the top left."""
    xy = np.asarray(corners_xy, np.float32)
    if xy.shape != (4, 2) or not np.isfinite(xy).all() or len(cv2.convexHull(xy)) < 4:
        raise ValueError("those four corners do not outline a board")
    x, y = (xy - xy.mean(axis=0)).T
    return xy[np.argsort(np.arctan2(y, x))]


def _blanked_beyond(image: Picture, quad: Array) -> Picture:
    """Without the table, whose own pattern may be what kept the board from being found."""
    middle = quad.mean(axis=0)
    inside = cv2.fillConvexPoly(
        np.zeros(image.shape[:2], np.uint8), (middle + 1.08 * (quad - middle)).astype(int), (1,)
    )
    return cv2.copyTo(image, inside, np.full_like(image, cv2.mean(image, inside)[:3]))


def _found(match: Alignment) -> bool:
    return match.agreement >= FOUND_AGREEMENT and match.likeness >= LEAST_LIKENESS


def _better(one: Alignment | None, other: Alignment | None) -> Alignment | None:
    return max((match for match in (one, other) if match), key=lambda match: match.merit, default=None)
