"""What `assets/clip.js` draws on a clip. Points are in shares of the board's size, and times are frames of the clip."""

import math
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from derby.journal.journal import Journal
from derby.language import _, translated
from derby.referee.race import Turn
from derby.replay.clips.clip import Clip
from derby.replay.clips.cutting import Run
from derby.ui.components.overlay import horse_tag, middle_of, target_tag
from vision.reading import Array

# Of a lane's distance from the middle of a space, tried in turn: at a bend, the lane may lead outside the space.
LANE_SHARES = (1, 0.7, 0.4)


def clip_marks(journal: Journal, turn: Turn, clip: Clip) -> dict[str, Any]:
    layout, cut, last = journal.index().began.layout, clip.cut, len(clip.shots) - 1
    spaces = [np.array(each) / math.sqrt(math.prod(layout.wh)) for each in layout.spaces] if layout else []
    captions = [(at, "foul", translated(foul.reason)) for at, foul in cut.fouls]
    if turn.verdict == "corrected":
        captions.append((cut.settled, "legal", _("It was repaired.")))
    return {
        "first": min(clip.frame_at(cut.start), last),
        "times": [ms / 1000 for ms in clip.shown_at_ms],
        "placings": clip.placings,
        "runs": [_run(run, turn, spaces, clip) for run in cut.runs if spaces],
        "captions": [{"from": min(clip.frame_at(at), last), "tone": tone, "text": text} for at, tone, text in captions],
    }


def _run(run: Run, turn: Turn, spaces: Sequence[Array], clip: Clip) -> dict[str, Any]:
    """A horse is ringed only where it was seen standing. Its steps are counted in any case."""
    tag = horse_tag(run.horse, run.end, _place(run, turn, len(spaces) - 1), bool(run.fouls))
    targets = [target for foul in run.fouls for target in foul.targets if target.horse == run.horse]
    allowed = abs(targets[0].space - run.start) if targets else math.inf  # steps
    steps = [
        {"point": point.round(4).tolist(), "text": count, "extra": count > allowed}
        for count, point in enumerate(_path(run, spaces), 1)
    ]
    waiting = run.left and {"foot": run.left.foot_xy, "until": clip.frame_at(min(run.left.until, run.arrives))}
    return {
        "waiting": waiting and horse_tag(run.horse, run.start, None, False) | waiting,
        "from": min(clip.frame_at(run.arrives), len(clip.shots) - 1),
        "until": clip.frame_at(run.until),
        "horse": tag | {"foot": run.reached and run.reached.foot_xy},
        "steps": steps,
        "targets": [
            target_tag(target) | {"outline": spaces[target.space].tolist(), "point": _beside(run, spaces, target.space)}
            for target in targets
        ],
    }


def _place(run: Run, turn: Turn, finish: int) -> int | None:
    return turn.ranking.index(run.horse) + 1 if run.end == finish and run.horse in turn.ranking else None


def _beside(run: Run, spaces: Sequence[Array], space: int) -> list[float]:
    on_the_way = dict(zip(_way(run), _path(run, spaces), strict=True))
    return on_the_way.get(space, middle_of(spaces[space])).tolist()


def _way(run: Run) -> range:
    forward = 1 if run.end >= run.start else -1
    return range(run.start + forward, run.end + forward, forward)


def _path(run: Run, spaces: Sequence[Array]) -> list[Array]:
    """A point on each space that the horse stepped on, in the lane that it took."""
    ends = ((run.left, run.start), (run.reached, run.end))
    offsets = [stay.foot_xy - middle_of(spaces[space]) for stay, space in ends if stay] or [np.zeros(2)]
    points, way = [], _way(run)
    for count, space in enumerate(way, 1):
        outline, middle = spaces[space].astype(np.float32), middle_of(spaces[space])
        offset = offsets[0] + (offsets[-1] - offsets[0]) * count / len(way)
        tries = (middle + offset * share for share in LANE_SHARES)
        depth = cv2.pointPolygonTest(outline, tuple(middle), True) / 2
        points.append(next((xy for xy in tries if cv2.pointPolygonTest(outline, tuple(xy), True) >= depth), middle))
    return points
