"""From a board's squared picture to everything that is marked on it."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from editions.teach.track.edges import Edges
from editions.teach.track.proposal import doubts
from editions.teach.track.proposal.band import straighten
from editions.teach.track.proposal.course import Course, read_course
from editions.teach.track.proposal.fields import read_fields
from editions.teach.track.proposal.ladder import Rails, find_ladders
from editions.teach.track.proposal.ranking import find_ranking
from editions.teach.track.spaces import WORKING_SIDE
from editions.teach.track.stalls import propose_stalls
from engine import Horse
from vision.reading import Array, Picture, Point

WHITE_LEVEL = 235  # the brightest print is raised to this, so that a dim photo's lines count like a bright one's
BOLD = 5.0  # Lab levels a px: a second look leaves out fainter edges, such as a striped or chequered ground
SLIMMEST = 0.1  # a picture's short side over its long one; no track fits in less
RIVAL = 0.75  # of the best ladder's score


@dataclass(frozen=True, eq=False)
class Layout:
    """In pixels of the picture. With no track found, there is only the doubt that says so."""

    spaces: list[Array] = field(default_factory=list)
    middles: list[Array] = field(default_factory=list)
    stalls: dict[Horse, Point] = field(default_factory=dict)
    slots: list[Array] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def propose_layout(picture: Picture) -> Layout:
    if min(picture.shape[:2]) < SLIMMEST * max(picture.shape[:2]):
        return Layout(doubts=[doubts.NO_TRACK])
    scale = WORKING_SIDE / max(picture.shape[:2])
    working = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    working = cv2.convertScaleAbs(
        working, alpha=WHITE_LEVEL / max(60, np.quantile(working[::4, ::4].max(axis=2), 0.995))
    )
    edges = Edges(working)
    course = _best_course(working, edges)
    if course is None:
        return Layout(doubts=[doubts.NO_TRACK])
    spaces, middles = course.spaces, course.middles
    stalls = propose_stalls(working, spaces[0])
    slots, in_order = find_ranking(working, edges, spaces)
    doubtful = course.doubts + doubts.about_spaces(course.odd_spaces)
    if not stalls and doubts.START not in doubtful:
        doubtful.append(doubts.STALLS)
    if not in_order:
        doubtful.append(doubts.RANKING_ORDER if slots else doubts.NO_RANKING)

    def placed(xy: Array) -> Array:
        return ((xy + 0.5) / scale - 0.5).clip(0, np.array(picture.shape[1::-1]) - 1).astype(np.float32)

    stalls = {horse: (x / scale, y / scale) for horse, (x, y) in stalls.items()}
    return Layout(list(map(placed, spaces)), list(placed(middles)), stalls, list(map(placed, slots)), doubtful)


def _best_course(picture: Picture, edges: Edges) -> Course | None:
    """The first reading that leaves no doubt, or else the least doubtful of those whose ladder is nearly the best."""
    chains: list[Course] = []
    readings: list[tuple[float, Course]] = []
    for bold in (False, True):
        seen = Edges(picture, BOLD) if bold else edges
        rails = Rails(seen)
        ladders = find_ladders(seen, rails)
        for ladder in ladders:
            rival = ladder.score > RIVAL * ladders[0].score
            if rival and (course := read_course(*straighten(ladder, edges, rails), picture, edges)):
                if not course.doubtfulness:
                    return course
                readings.append((ladder.score, course))
        if chain := read_fields(picture, seen):
            if not chain.doubtfulness:
                return chain
            chains.append(chain)
    best = max((score for score, _ in readings), default=0)
    rivals = (course for score, course in readings if score > RIVAL * best)
    return min([*rivals, *chains], key=lambda course: course.doubtfulness, default=None)
