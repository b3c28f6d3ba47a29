"""The language menu at the top of every page, and Streamlit's own texts in that language."""

import json

import streamlit as st

from derby.language import _, current_language, speaking
from derby.language.choice import ENGLISH
from derby.language.markup import macros
from derby.ui.theme import asset


def language_menu() -> None:
    with speaking(ENGLISH):
        english = _streamlit_texts()
    places = {where: list(zip(english[where], said, strict=True)) for where, said in _streamlit_texts().items()}
    texts = json.dumps({"language": current_language(), "places": places})
    menu = macros("ui/components/language_menu.html").menu(texts)
    scripts = asset("language.js") + asset("streamlit_texts.js")
    once = f"if (!window.derbyLanguage) {{ window.derbyLanguage = true;\n{scripts}}}"
    st.html(f"{menu}<script>{once}</script>", unsafe_allow_javascript=True)


def _streamlit_texts() -> dict[str, list[str]]:
    """By where they appear, so that a player who is called "Light" stays so."""
    return {
        '[data-testid="stFileUploader"], [data-testid="stTooltipErrorContent"]': [
            _("Upload"),
            _("{value} per file"),
            _("Drag and drop a file here"),
            _("Drag and drop files here"),
            _("{value} files are not allowed."),
            _("File must be {value} or smaller."),
        ],
        '[data-testid="InputInstructions"]': [_("Press Enter to apply"), _("Press Enter to submit form")],
        'input[role="combobox"]': [_("Choose an option"), _("Choose options"), _("No options to select")],
        '[role="listbox"]': [_("No results"), _("Select all")],
        '[data-testid="stMainMenuPopover"]': [_("System"), _("Light"), _("Dark"), _("Print"), _("Record screen")],
        '[data-testid="stToastViewButton"]': [_("view more"), _("view less")],
        'button[aria-label="Close"]': [_("Close")],
        '[data-testid="stTopNavSection"]': [_("{value} more")],
        '[data-testid="stSkipToContent"]': [_("Skip to main content")],
        '[role="dialog"]': [_("Connection error")],
    }
