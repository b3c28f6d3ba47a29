"""What `assets/overlay.js` draws on the live picture, and what goes with it."""

from typing import Any

import cv2
import numpy as np

from derby.language import N_, _, horse_name, place_name, translated
from derby.live.loop import Snapshot
from derby.observe.view import HorseSeen, TableView
from derby.replay.paints import INK, PAINT, SYMBOL
from derby.ui.race.calls import Banner, current_call
from engine import HORSES, Horse, Target
from vision.reading import Array


def overlay(now: Snapshot) -> dict[str, Any]:
    race = now.race
    call = current_call(race, now.clock) if race else None
    # Before a race the page itself gives the advice. During one, a horse is often missing for a moment.
    advice = [a.text for a in now.view.advice if a.code != "horse_missing"] if race and race.begun else []
    pieces = now.view.pieces if now.racing else {}
    if len(pieces) > len(now.view.horses) < len(HORSES) and not now.view.hand:
        advice.append(N_("If a horse has no mark, tap its piece to say which it is."))
    return {
        "stamp": now.stamp,
        "state": now.status.state,
        "racing": race is not None,
        "caption": translated(now.status.text or next(iter(advice), "")),
        "boardless": now.view.frame_wh if any(a.code == "no_board" for a in now.view.advice) else None,
        "pieces": [{"serial": serial, "foot": _points(foot_xy)} for serial, foot_xy in pieces.items()],
        "seen": _seen(now.view, call) if now.view.board_xy is not None else None,
    }


def _seen(view: TableView, call: Banner | None) -> dict[str, Any]:
    fouls = call.fouls if call and call.turn.open else ()
    targets = [target for foul in fouls for target in foul.targets if target.space < len(view.spaces_xy)]
    at_fault = {foul.horse for foul in fouls} | {target.horse for target in targets}
    card = view.card_xy
    return {
        "frame": view.frame_wh,
        "hand": bool(view.hand),
        "board": _points(view.board_xy),
        "spaces": [_points(outline) for outline in view.spaces_xy],
        "card": None if card is None else {"corners": _points(card), "known": view.card is not None},
        "horses": [_horse(horse, seen, horse in at_fault) for horse, seen in view.horses.items()],
        "targets": [_target(target, view) for target in targets],
    }


def _horse(horse: Horse, seen: HorseSeen, at_fault: bool) -> dict[str, Any]:
    place = None if seen.place is None else seen.place + 1
    where = {"foot": _points(seen.foot_xy), "hidden": seen.hidden and not at_fault}
    return horse_tag(horse, seen.space, place, at_fault) | where


def horse_tag(horse: Horse, space: int | None, place: int | None, at_fault: bool) -> dict[str, Any]:
    """How a horse is marked, live and in a clip alike."""
    if at_fault and space:
        text = _("{horse} is on {space}").format(horse=horse_name(horse, capital=True), space=space)
    else:
        text = f"{SYMBOL[horse]} {place_name(place) if place else space or ''}".strip()
    return {"text": text, "paint": PAINT[horse], "ink": INK[horse], "foul": at_fault}


def target_tag(target: Target) -> dict[str, Any]:
    sentence = _("{horse} goes on {space}") if target.space else _("{horse} goes on the start")
    text = sentence.format(horse=horse_name(target.horse, capital=True), space=target.space)
    return {"text": text, "paint": PAINT[target.horse]}


def middle_of(outline: Array) -> Array:
    area = cv2.moments(outline.astype(np.float32))
    return np.array([area["m10"], area["m01"]]) / area["m00"] if area["m00"] else outline[0]


def _target(target: Target, view: TableView) -> dict[str, Any]:
    outline = view.spaces_xy[target.space]
    return target_tag(target) | {"outline": _points(outline), "point": _points(middle_of(outline))}


def _points(xy: Array | tuple[float, float] | None) -> Any:
    return np.rint(np.asarray(xy)).astype(int).tolist()
