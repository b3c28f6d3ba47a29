"""One of the deck's photos, on which the owner taps the corners of cards that were not found."""

from derby.language import _, ngettext
from derby.teach.deck.by_hand import cards_in
from derby.teach.draft import Draft
from derby.teach.draft_folder import kept_picture
from derby.ui.teach.taps import SHOWN_PX, picture_url, show

THUMBNAIL_PX = 160


def add_cards_by_hand(draft: Draft) -> None:
    photo = draft.open_photo if draft.open_photo in draft.photos else draft.photos[0]
    cards, count = cards_in(draft, photo), len(draft.deck)
    show(
        "photo",
        draft,
        photo=photo,
        picture=picture_url(photo, SHOWN_PX),
        size=kept_picture(photo).shape[1::-1],
        photos=[
            {
                "name": name,
                "label": _("Photo {count}").format(count=number),
                "picture": picture_url(name, THUMBNAIL_PX),
                "cards": len(cards_in(draft, name)),
            }
            for number, name in enumerate(draft.photos, 1)
        ],
        cards=[{"key": card.key, "corners": card.corners, "byHand": card.by_hand} for card in cards],
        done=bool(draft.cards),
        texts={
            "title": _("Add cards by hand") if cards else _("No card was found in this photo"),
            "count": ngettext("{count} card", "{count} cards", count).format(count=count),
            "four": _("Tap a card's four corners: its top left as it is read, its top right, and on round."),
            "two": _("Now two taps add a card: its top left corner as it is read, then its bottom right."),
            "allFour": _("Tap all four corners"),
            "undo": _("Undo"),
            "done": _("Next: their values"),
            "board": _("This photo shows the board"),
            "remove": _("Remove this photo"),
            "removeCards": _("Yes, and remove its cards"),
        },
    )
