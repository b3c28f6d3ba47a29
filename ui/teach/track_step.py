"""The step for one side of the board: the proposed course, and its corners, spaces, stalls and ranking table."""

from typing import Any

import streamlit as st

import samples
from editions.teach.draft import Draft, Side
from editions.teach.draft_file import changing_draft, unless_replaced
from editions.teach.draft_folder import kept_picture
from editions.teach.track.marking import STAGES, shown_marks, take_photo
from engine import HORSES
from language import _, horse_name, ngettext, pgettext, place_name, sentences, translated
from ui.teach.photos import Photos, ask_for_photos
from ui.teach.taps import picture_url, show
from ui.theme import asset

SHOWN_PX = 1400  # the picture's long side on the page
CLICKS_AHEAD = 50  # labels that the page gets for clicks that the server has yet to hear of

Button = dict[str, Any]


def track_step(draft: Draft, index: int) -> None:
    side = draft.sides[index]
    if side.stage == "photo":
        _ask_for_photo(draft, index)
        return
    picture = side.photo if side.stage == "corners" else side.picture
    title, help, buttons = _instructions(side)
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
        texts=_script_texts(),
        **_dots(side),
    )


def _ask_for_photo(draft: Draft, index: int) -> None:
    def take(photos: Photos, problems: list[str]) -> None:
        for _name, photo in photos:
            with changing_draft() as changed:
                take_photo(changed, index, photo)

    def skip() -> None:
        with changing_draft() as changed:
            changed.step = len(changed.sides) + 1

    def keep() -> None:
        with changing_draft() as changed:
            changed.sides[index].stage = "course" if changed.sides[index].usable else "corners"

    st.subheader(_("Turn the board over") if index else _("Show it the empty board"))
    st.write(_("Lay it flat with no horses on it. Take one photo from above, with all four corners in and no glare."))
    label = _("A photo of the other side") if index else _("A photo of one side")
    ask_for_photos(label, take, example=None if index else samples.EMPTY_BOARD_PHOTO)
    if draft.sides[index].photo:
        st.button(_("Keep the photo I have"), on_click=unless_replaced(draft, keep))
    elif index:
        st.button(_("Skip the other side"), on_click=unless_replaced(draft, skip))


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


def _instructions(side: Side) -> tuple[str, str, list[Button]]:
    """The stage's title, help and buttons, the main one first."""

    def do(label: str, action: str) -> Button:
        return {"label": label, "tap": {"do": action}}

    def go(label: str, stage: str) -> Button:
        return {"label": label, "tap": {"do": "go", "stage": stage}}

    steps = max(0, len(side.spaces) - 1)
    length = ngettext(
        "The finish is {count} step from the start.", "The finish is {count} steps from the start.", steps
    ).format(count=steps)
    match side.stage:
        case "course":
            buttons = [do(_("Yes, that is the course"), "accept"), go(_("No, let me fix it"), "outlines")]
            help = sentences(_("Watch the horse run it."), length)
            return _("Is this the course?"), help, [*buttons, do(_("It runs the other way"), "reverse")]
        case "corners":
            right = _("The corners are right")
            kept = [go(right, "course" if side.usable else "spaces"), do(_("Find the track again"), "propose")]
            help = _("Drag any that is not on a corner of the board.")
            return _("Are these the corners?"), help, kept if side.spaces else [do(right, "propose")]
        case "spaces":
            help = _("Begin with the start, where the horses line up, and end with the finish. Aim for the middle.")
            other = do(_("Clear the clicks"), "clear") if side.spaces else do(_("Turn the picture"), "turn")
            return _("Click each space, in race order"), help, [go(_("That was the finish"), "outlines"), other]
        case "outlines":
            help = sentences(length, _("Click an outline to fix it."))
            again = go(_("Click the spaces myself"), "spaces")
            return _("Check the outlines"), help, [go(_("The outlines are right"), "stalls"), again]
        case "stalls" if len(side.stalls) == len(HORSES):
            help = _("Each horse starts on the spot of its own colour. Drag any that is wrong.")
            buttons = [go(_("The stalls are right"), "ranking"), do(_("Click them myself"), "clear")]
            return _("Are these the stalls?"), help, buttons
        case "stalls":
            missing = next(horse for horse in HORSES if horse not in side.stalls)
            skip = go(_("Skip the rest") if side.stalls else _("This board has no stalls"), "ranking") | {"quiet": True}
            help = _("Red, orange, yellow, green, blue, then purple.")
            return _("Click {horse}'s stall").format(horse=missing), help, [skip]
    if len(side.slots) == len(HORSES) and all(slot.outline for slot in side.slots):
        buttons = [do(_("This side is done"), "accept"), do(_("Clear the ranking table"), "clear")]
        return _("Check the ranking table"), _("Click an outline to fix it."), buttons
    help = _("Finished horses are stood here. Click its six slots, from first place to sixth.")
    return _("Click the ranking table"), help, [do(_("This board has no ranking table"), "accept") | {"quiet": True}]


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
    }
