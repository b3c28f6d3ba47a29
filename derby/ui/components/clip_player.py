"""The player of a turn's clip, and the switch for keeping clips."""

from base64 import b64encode
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from derby.journal.journal import Journal
from derby.language import _, ngettext, pgettext
from derby.language.markup import render
from derby.referee.race import Turn
from derby.replay.clips import keeping
from derby.replay.clips.cutting import cut_of
from derby.storage.files import MEGABYTE
from derby.ui.components.drawings import card_html
from derby.ui.components.fields import command, field
from derby.ui.theme import asset

AGES_DAYS = (30, 7, 0)


def has_clip(journal: Journal, turn: Turn) -> bool:
    return cut_of(journal, turn) is not None


@cache
def _component() -> Any:
    script = "\n".join(asset(f"{name}.js") for name in ("overlay", "clip"))
    # Not isolated, so that the card has the page's own styles.
    return st.components.v2.component("clip_player", css=asset("clip.css"), js=script, isolate_styles=False)


def clip_player(journal: Journal, turn: Turn, key: str, on_played: Callable[[], None] | None = None) -> None:
    """A redraw leaves it playing. It starts again only for another turn, or when this one has changed."""
    jpeg = journal.jpeg(turn.key, "card")
    misread = turn.seen is None or turn.seen.card not in (None, turn.card)
    photo = b64encode(jpeg).decode() if jpeg and not misread else None
    data = {
        "address": f"/clips/{journal.id}/{turn.key}",
        "state": repr((turn.before, turn.positions, turn.fouls)),
        "markup": render("ui/components/clip_player.html", card=card_html(turn.card), photo=photo),
        "awaited": on_played is not None,
        "texts": {"play": pgettext("verb", "Play"), "pause": _("Pause"), "gone": _("This clip can't be played.")},
    }
    _component()(key=key, data=data, on_played_change=on_played or (lambda: None))


def clip_settings() -> None:
    on = keeping.clips_on()
    st.toggle(_("Keep a clip of every turn"), on, **field("clips-on", on, keeping.set_clips_on))
    kept = keeping.older_than(0)
    if not kept:
        st.caption(_("No clips are kept. They take up to 25 MB a race."))
        return
    sentence = ngettext(
        "The clips of {count} race take {size} MB.", "The clips of {count} races take {size} MB.", len(kept)
    )
    st.caption(sentence.format(count=len(kept), size=_megabytes(sum(kept.values()))))
    with st.expander(_("Delete old clips")):
        st.caption(_("The races and their pictures stay. Deleted clips can't be brought back."))
        for days in AGES_DAYS:
            size = sum(keeping.older_than(days).values())
            sentence = _("Older than {days} days ({size} MB)") if days else _("All clips ({size} MB)")
            label = sentence.format(days=days, size=_megabytes(size))
            command(label, f"delete-clips-{days}", keeping.delete_older_than, days, disabled=not size, width="stretch")


def _megabytes(size: int) -> int:
    return -(-size // MEGABYTE)
