"""The step for one side of the board: the proposed course, and its corners, spaces, stalls and ranking table."""

from typing import Any

import streamlit as st

from derby.language import _, horse_name, ngettext, pgettext, place_name, sentences, translated
from derby.teach.draft import Draft, Side
from derby.teach.draft_folder import kept_picture
from derby.teach.track.marking import STAGES, shown_marks
from derby.teach.track.order import is_loop
from derby.ui.teach.board_photo import ask_for_board_photo, ask_which_side
from derby.ui.teach.hop_panel import hop_panel, is_hopping
from derby.ui.teach.taps import SHOWN_PX, picture_url, show
from derby.ui.theme import asset
from engine import HORSES

CLICKS_AHEAD = 50  # labels that the page gets for clicks that the server has yet to hear of

Button = dict[str, Any]


def track_step(draft: Draft, index: int) -> None:
    side = draft.sides[index]
    if draft.offered and draft.offered.side == index:
        ask_which_side(draft, draft.offered)
    elif side.stage == "photo":
        ask_for_board_photo(draft, index)
    elif is_hopping(draft, side):
        board, camera = st.columns([3, 2], gap="medium")
        with board:
            _show_side(draft, index)
        with camera:
            hop_panel(draft, index)
    else:
        _show_side(draft, index)


def _show_side(draft: Draft, index: int) -> None:
    side = draft.sides[index]
    picture = side.photo if side.stage == "corners" else side.picture
    hopping = is_hopping(draft, side)
    title, help, buttons = _hop_instructions(side) if hopping else _instructions(side)
    outlined = {"outlines": side.spaces, "ranking": side.slots, "course": side.spaces + side.slots}.get(side.stage, [])
    show(
        "board",
        draft,
        side=index,
        stage=side.stage,
        stages=[
            {"name": stage, "label": label, "open": position <= STAGES.index("spaces") or len(side.spaces) > 1}
            for position, (stage, label) in enumerate(zip(STAGES, _stage_labels(), strict=True))
        ],
        picture=picture_url(picture, SHOWN_PX),
        size=kept_picture(picture).shape[1::-1],
        title=title,
        help=help,
        doubts=[translated(doubt) for doubt in side.doubts],
        buttons=buttons,
        undoable=bool(draft.undo.get(side.name)),
        outlines=[mark.outline for mark in outlined],
        run=[mark.click for mark in side.spaces + side.slots[:1]] if side.stage == "course" else [],
        horse=asset("horse.svg"),
        texts=_script_texts() | ({"undo": _("Take one back")} if hopping else {}),
        hopping=hopping,
        loop=side.stage == "outlines" and side.usable and is_loop(side),
        **_dots(side),
    )


def _dots(side: Side) -> dict[str, Any]:
    """The dots on the picture, and those that the next clicks will add."""
    if side.stage == "corners":
        return {"dots": [{"id": index, "xy": xy, "label": ""} for index, xy in enumerate(side.corners)], "coming": []}
    stalls: list[dict[str, Any]] = [
        {"id": horse, "label": horse_name(horse, capital=True)[0], "horse": horse} for horse in HORSES
    ]
    placed = [stall | {"xy": side.stalls[stall["id"]]} for stall in stalls if stall["id"] in side.stalls]
    if side.stage == "stalls":
        return {"dots": placed, "coming": [stall for stall in stalls if stall["id"] not in side.stalls]}
    marks, places = shown_marks(side), [place_name(place) for place in range(1, len(HORSES) + 1)]
    if side.stage == "ranking":
        labels = places
    else:
        labels = [pgettext("space", "Start"), *map(str, range(1, len(marks) + CLICKS_AHEAD * (side.stage == "spaces")))]
        if side.stage != "spaces":
            labels[-1] = pgettext("space", "Finish")
    if side.stage == "course":
        marks, labels = marks + side.slots, labels + places[: len(side.slots)]
    dots = [{"id": index, "xy": mark.click, "label": labels[index]} for index, mark in enumerate(marks)]
    if side.stage == "course":
        dots = [stall | {"label": ""} for stall in placed] + dots
    return {"dots": dots, "coming": [{"label": label} for label in labels[len(marks) :]]}


def _do(label: str, action: str, **more: Any) -> Button:
    return {"label": label, "tap": {"do": action, **more}}


def _go(label: str, stage: str) -> Button:
    return _do(label, "go", stage=stage)


def _hop_instructions(side: Side) -> tuple[str, str, list[Button]]:
    by_clicks = _do(_("Click them instead"), "hop", on=False)
    if side.stage == "ranking":
        help = _("Stand it on each slot, from first place to sixth. Let go of it, and wait for the beep.")
        no_table = _do(_("This board has no ranking table"), "accept") | {"quiet": True}
        return _("Hop it along the ranking table"), help, [no_table, by_clicks]
    help = _("Stand it in the middle of each space, up to the finish. Let go of it, and wait for the beep.")
    return _("Hop a horse along the course"), help, [_go(_("That was the finish"), "outlines"), by_clicks]


def _instructions(side: Side) -> tuple[str, str, list[Button]]:
    """The stage's title, help and buttons, the main one first."""
    hop, flip = _do(_("Show it with a horse"), "hop", on=True), _do(_("The picture is mirrored"), "flip")
    steps = max(0, len(side.spaces) - 1)
    length = ngettext(
        "The finish is {count} step from the start.", "The finish is {count} steps from the start.", steps
    ).format(count=steps)
    match side.stage:
        case "course":
            buttons = [_do(_("Yes, that is the course"), "accept"), _go(_("No, let me fix it"), "outlines")]
            help = sentences(_("Watch the horse run it."), length)
            return _("Is this the course?"), help, [*buttons, _do(_("It runs the other way"), "reverse"), flip]
        case "corners":
            right = _("The corners are right")
            kept = [_go(right, "course" if side.usable else "spaces"), _do(_("Find the track again"), "propose")]
            help = _("Drag any that is not on a corner of the board.")
            return _("Are these the corners?"), help, [*(kept if side.spaces else [_do(right, "propose")]), flip]
        case "spaces":
            help = _("Begin with the start, where the horses line up, and end with the finish. Aim for the middle.")
            other = _do(_("Clear the clicks"), "clear") if side.spaces else _do(_("Turn the picture"), "turn")
            return _("Click each space, in race order"), help, [_go(_("That was the finish"), "outlines"), hop, other]
        case "outlines":
            help = sentences(length, _("Each outline must hold all the lanes."), _("Click an outline to fix it."))
            widths = [_do(_("Wider"), "wider") | {"half": True}, _do(_("Narrower"), "narrower") | {"half": True}]
            again = _go(_("Click the spaces myself"), "spaces")
            return _("Check the outlines"), help, [_go(_("The outlines are right"), "stalls"), *widths, again, hop]
        case "stalls" if len(side.stalls) == len(HORSES):
            help = _("Each horse starts on the spot of its own colour. Drag any that is wrong.")
            buttons = [_go(_("The stalls are right"), "ranking"), _do(_("Click them myself"), "clear")]
            return _("Are these the stalls?"), help, buttons
        case "stalls":
            missing = next(horse for horse in HORSES if horse not in side.stalls)
            skip = _go(_("Skip the rest") if side.stalls else _("This board has no stalls"), "ranking") | {
                "quiet": True
            }
            help = _("Red, orange, yellow, green, blue, then purple.")
            return _("Click {horse}'s stall").format(horse=missing), help, [skip]
    if side.ranking_whole:
        buttons = [_do(_("This side is done"), "accept"), _do(_("Clear the ranking table"), "clear")]
        return _("Check the ranking table"), _("Click an outline to fix it."), buttons
    help = _("Finished horses are stood here. Click its six slots, from first place to sixth.")
    return (
        _("Click the ranking table"),
        help,
        [_do(_("This board has no ranking table"), "accept") | {"quiet": True}, hop],
    )


def _stage_labels() -> list[str]:
    """In the order of STAGES."""
    return [_("Photo"), _("Corners"), _("Spaces"), _("Outlines"), _("Stalls"), _("Ranking"), _("Course")]


def _script_texts() -> dict[str, str]:
    return {
        "board": _("The board"),
        "stages": _("Stages"),
        "doubtful": _("Doubtful"),
        "undo": _("Undo"),
        "cancel": _("Cancel"),
        "done": _("Done"),
        "add": _("Add a missed space"),
        "addTitle": _("Click the space that was missed"),
        "addHelp": _("It takes its place in the order by itself."),
        "drawTitle": _("Click its corners"),
        "drawHelp": _("Go round the space in order."),
        "use": _("Use this outline"),
        "fixTitle": _("Fix the outline: {name}"),
        "fixHelp": _("Drag a point to move it, or a small one to add a corner."),
        "redraw": _("Draw it again"),
        "remove": _("Remove this space"),
        "start": _("Make this the start"),
    }
