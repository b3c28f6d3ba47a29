"""For HTML and Streamlit's Markdown: a message or an error is put into words, and people's text stays text."""

import re
from html import escape

from derby.language import translated

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds emoji codes, arrows and links after escapes are read. An invisible joiner breaks them up.
_PATTERN_START = re.compile(r":(?=\S)|-(?=[->])|<(?=[-=])|[>~](?==)|@|www(?=\.)", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def html(text: object) -> str:
    """For `st.html`, between tags or in a quoted attribute."""
    return escape(translated(text))


def md(text: object) -> str:
    """For anything that takes Markdown: `st.markdown`, `st.error`, and the labels of buttons and widgets."""
    broken_up = _PATTERN_START.sub(lambda match: match[0] + _WORD_JOINER, " ".join(translated(text).split()))
    return _PUNCTUATION.sub(lambda match: "\\" + match[0], broken_up)
