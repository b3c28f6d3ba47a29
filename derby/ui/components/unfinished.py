"""The way back into teaching, wherever an edition turns up that can't referee a race yet."""

from functools import partial

import streamlit as st

from derby.editions.edition import Edition
from derby.language import _
from derby.ui.components.fields import command
from derby.ui.components.text import md
from derby.ui.navigation import go_to


def offer_to_finish(edition: Edition) -> bool:
    """False, with nothing shown, if it has both cards and a track."""
    if edition.tracks and edition.cards:
        return False
    lack = _("{name} has no cards yet.") if edition.tracks else _("{name} has no track yet.")
    st.warning(md(lack.format(name=edition.name)))
    command(_("Finish teaching it"), "finish-teaching", partial(go_to, "teach", edit=edition.name), type="primary")
    return True
