"""The top of the race page: a foul, a question, or a quiet word. Every answer is one tap."""

import streamlit as st

from derby.journal.journal import Journal
from derby.language import _
from derby.referee.race import Race
from derby.replay.clips.keeping import clips_on
from derby.ui.components.clip_player import has_clip
from derby.ui.components.drawings import picture_html
from derby.ui.components.fields import command
from derby.ui.components.prompt import answer_buttons
from derby.ui.components.turn_editor import open_editor
from derby.ui.race import dialogs
from derby.ui.race.answers import MISREAD, foul_prompt, phantom_prompt, question_prompt
from derby.ui.race.calls import Banner, Notice
from derby.ui.race.markup import foul_html, notice_html, question_html, turn_in_question
from derby.ui.race.prompts import Prompt


def notice_banner(notice: Notice) -> None:
    st.html(notice_html(notice))


def foul_banner(journal: Journal, race: Race, call: Banner) -> None:
    def misread() -> None:
        if phantom:
            st.session_state["misread"] = phantom.id
        else:
            open_editor(call.turn.key)

    prompt, phantom = foul_prompt(journal, race, call), phantom_prompt(journal, race, call)
    if phantom and st.session_state.get("misread") == phantom.id:
        _phantom_banner(journal, call, phantom)
        return
    with st.container(key="foul", horizontal=True, vertical_alignment="center"):
        st.html(foul_html(call))
        with st.container(key="foul-answers", width="content", gap="xsmall"):
            answer_buttons(journal, prompt, "stretch")
            if len(prompt.answers) == 1:
                command(_(MISREAD), f"misread-{prompt.id}", misread, width="stretch")
        if clips_on() or has_clip(journal, call.turn):  # its last seconds may still be on their way to the disk
            name = f"show-me-{race.id}-{call.turn.key}"
            command(_("Show me"), name, dialogs.show_me, journal, call.turn.key, icon=":material/play_circle:")


def _phantom_banner(journal: Journal, call: Banner, prompt: Prompt) -> None:
    with st.container(key="phantom", gap="xsmall", vertical_alignment="center"):
        st.html(question_html(prompt.text, _("Turn {turn}").format(turn=call.turn.number)))
        with st.container(horizontal=True, gap="xsmall"):
            answer_buttons(journal, prompt)
            _something_else(prompt, call.turn.key)
            command(_("Back"), f"back-{prompt.id}", st.session_state.pop, "misread", None)


def question_banner(journal: Journal, race: Race) -> None:
    turn, which = turn_in_question(race)
    prompt = question_prompt(journal, race, turn)
    card_jpeg = journal.jpeg(turn.key, "card") if turn.question and turn.question.kind == "card" else None
    with st.container(key="question", horizontal=True, vertical_alignment="center"):
        if jpeg := card_jpeg or journal.jpeg(turn.key, "after"):
            st.html(picture_html(jpeg, _("What the camera saw")), width="content")
        with st.container(gap="xsmall"):
            st.html(question_html(prompt.text, which))
            with st.container(horizontal=True, gap="xsmall"):
                answer_buttons(journal, prompt)
                if card_jpeg:
                    command(_("Teach this card"), f"teach-{prompt.id}", dialogs.teach_card, journal, turn.key)
                _something_else(prompt, turn.key)


def _something_else(prompt: Prompt, key: int) -> None:
    command(_("Something else…"), f"else-{prompt.id}", open_editor, key)
