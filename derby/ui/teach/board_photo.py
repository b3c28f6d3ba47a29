"""Getting a side's photo, and asking about one that may be of another side."""

import streamlit as st

from derby import samples
from derby.editions.edition import EditionError
from derby.editions.pictures import encode_jpeg, shrink
from derby.language import _
from derby.teach.draft import Draft, OfferedPhoto
from derby.teach.draft_file import changing_draft, unless_replaced
from derby.teach.draft_folder import kept_picture
from derby.teach.sorting import keep_last_photo, offer_photo, use_offered_photo
from derby.ui.components.fields import command
from derby.ui.components.text import md
from derby.ui.teach.photos import Photos, ask_for_photos
from derby.ui.teach.saving import open_step

COMPARED_PX = 400  # the long side of each of the two pictures


def ask_for_board_photo(draft: Draft, index: int) -> None:
    def take(photos: Photos, problems: list[str]) -> None:
        for _name, photo in photos:
            try:
                with changing_draft() as changed:
                    offer_photo(changed, index, photo)
            except EditionError as error:
                problems.append(str(error))

    def keep() -> None:
        with changing_draft() as changed:
            keep_last_photo(changed, index)

    if draft.sides[index].photo:
        st.subheader(md(_("A new photo of track {name}").format(name=draft.sides[index].name)))
    else:
        st.subheader(_("Turn the board over") if index else _("Show it the empty board"))
    st.write(_("Lay it flat with no horses on it. Take one photo from above, with all four corners in and no glare."))
    label = _("A photo of the other side") if index else _("A photo of one side")
    ask_for_photos(label, take, example=None if index or draft.sides[index].photo else samples.EMPTY_BOARD_PHOTO)
    if draft.sides[index].photo:
        command(_("Keep the photo I have"), "keep-photo", unless_replaced(draft, keep))
    elif index:
        command(_("Skip the other side"), "skip-side", unless_replaced(draft, open_step), len(draft.sides) + 1)


def ask_which_side(draft: Draft, offered: OfferedPhoto) -> None:
    def use(index: int | None) -> None:
        with changing_draft() as changed:
            use_offered_photo(changed, index)

    def answer(label: str, index: int | None, **look: str) -> None:
        command(md(label), f"use-{offered.photo}-{index}", unless_replaced(draft, use), index, **look)

    side = draft.sides[offered.side]
    compared = side if offered.shows is None else draft.sides[offered.shows]
    if offered.shows is None:
        st.subheader(md(_("This photo does not show track {name}").format(name=side.name)))
    else:
        st.subheader(md(_("This photo shows track {name}, which is taught already").format(name=compared.name)))
    with st.container(horizontal=True):
        other_side = offered.shows is None and draft.free_side is not None
        if other_side:
            answer(_("It is the other side: teach that too"), draft.free_side, type="primary")
        keep = _("Keep track {name} as it is").format(name=side.name) if side.photo else _("Give another photo")
        answer(keep, None, type="secondary" if other_side else "primary")
        replace = _("Throw track {name} away, and use this photo").format(name=side.name)
        answer(replace if side.photo else _("It is the other side: use it"), offered.side)
    with st.container(horizontal=True):
        for picture, caption in (
            (offered.photo, _("The new photo")),
            (compared.picture or compared.photo, _("Track {name}").format(name=compared.name)),
        ):
            st.image(encode_jpeg(shrink(kept_picture(picture), COMPARED_PX)), md(caption))
