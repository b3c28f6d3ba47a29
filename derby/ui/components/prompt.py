"""A prompt's answers as buttons."""

from typing import Literal

import streamlit as st

from derby.journal.journal import Journal
from derby.language.markup import macros
from derby.ui.components.drawings import card_label, horse_label
from derby.ui.components.fields import command
from derby.ui.components.text import md
from derby.ui.race.answers import give
from derby.ui.race.prompts import Part, Prompt
from engine import Card, Horse


def prompt_panel(journal: Journal, prompt: Prompt, key: str) -> None:
    """`key` tells two on a page apart."""
    with st.container(key=f"prompt-{key}", gap="xsmall"):
        st.html(macros("ui/race/parts.html").question(prompt.text, "", prompt.hint))
        with st.container(key=f"answers-{key}", horizontal=True, gap="xsmall"):
            answer_buttons(journal, prompt, key=key)


def answer_buttons(
    journal: Journal, prompt: Prompt, width: Literal["content", "stretch"] = "content", key: str = ""
) -> None:
    for answer in prompt.answers:
        name, kind = f"{answer.look}{key}-{prompt.id}-{answer.name}", "primary" * (answer.look == "main") or "secondary"
        command(answer.drawn(_markdown), name, give, journal, prompt.id, answer.name, width=width, type=kind)


def _markdown(part: Part) -> str:
    match part:
        case Horse():
            return horse_label(part)
        case Card():
            return card_label(part)
    return f"**{md(part)}**"
