"""The Share button: a picture and a video for a chat, the replay to send, and the other files out of the way."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from derby.journal.journal import Journal
from derby.language import _, current_language, in_this_language
from derby.people.evenings import evening_of
from derby.replay import words
from derby.replay.bundle import public_id
from derby.replay.exports import EXPORTS
from derby.replay.finish import finish_video, finishing_turn
from derby.replay.poster import poster_bytes
from derby.ui.components.clip_player import has_clip
from derby.ui.components.drawings import picture_html

COLUMN_WIDTH = 300  # px: one fits a phone
MANY_TURNS = 60  # an export of more may take seconds, so it is made first, with a bar, and saved after


def share_button(journal: Journal, key: str, **look: object) -> None:
    panel = st.popover(_("Share"), icon=":material/share:", key=key, on_change="rerun", **look)  # type: ignore[arg-type]
    if not panel.open:
        st.session_state.pop(f"{key}-made", None)
        return
    race = journal.race()
    png = poster_bytes(race, evening_of(race).score) if race.over or race.ranking else None
    with panel, st.container(horizontal=True, width="content"):
        if png:
            st.html(picture_html(png, _("The result as a picture")), width=COLUMN_WIDTH)
        with st.container(width=COLUMN_WIDTH, gap="xsmall"):
            if png:
                _for_a_chat(journal, png, key)
            _export(journal, "html", key)
            with st.expander(_("More"), key=f"{key}-other"):
                for ending in ("csv", "json", "zip"):
                    _export(journal, ending, key)
            st.caption(
                _("The video and the replay show your table. The bug report shows only the board and the cards.")
            )


def _for_a_chat(journal: Journal, png: bytes, key: str) -> None:
    race = journal.race()
    if race.awaits_bets:
        st.caption(_("Reveal the winner first, to have their name on it."))
    _save(journal, _("Save the picture"), lambda: png, "png", "image/png", key, primary=True)
    if (turn := finishing_turn(race)) and has_clip(journal, turn):
        _save(journal, _("Save the finish as a video"), partial(finish_video, journal), "mp4", "video/mp4", key)


def _export(journal: Journal, ending: str, key: str) -> None:
    export, race = EXPORTS[ending], journal.race()
    if len(race.turns) <= MANY_TURNS or ending not in ("html", "zip"):
        _save(journal, _(export.label), partial(export.make, journal), ending, export.media_type, key)
        return
    # Asked for in a callback and made in the run, so that a redraw that cuts it short only has it made again.
    made = st.session_state.setdefault(f"{key}-made", {})
    version = (ending, race.id, len(journal.events()), current_language())
    if version not in made:
        st.button(_(export.label), f"{key}-make-{ending}", on_click=made.setdefault, args=(version,), width="stretch")
        return
    if made[version] is None:
        bar = st.progress(0.0, _("Making the file…"))
        made[version] = export.make(journal, lambda done: bar.progress(done, _("Making the file…")))
        bar.empty()
    data = made[version]
    _save(journal, _("The file is ready: save it"), lambda: data, ending, export.media_type, key, primary=True)


def _save(
    journal: Journal,
    label: str,
    make: Callable[[], bytes],
    ending: str,
    media_type: str,
    key: str,
    primary: bool = False,
) -> None:
    """The file is made only when the button is pressed."""
    stem = f"derby-bug-{public_id(journal.id)}" if ending == "zip" else words.file_stem(journal.race())
    st.download_button(
        label,
        in_this_language(make),
        f"{stem}.{ending}",
        media_type,
        f"{key}-{ending}",
        on_click="ignore",
        type="primary" if primary else "secondary",
        width="stretch",
    )
