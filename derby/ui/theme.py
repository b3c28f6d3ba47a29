"""Racing green on paper, by day and by night. The fonts are the ones that Streamlit ships."""

from functools import cache
from pathlib import Path
from urllib.parse import quote

import streamlit as st

from derby.ui.components.drawings import INK, PAINT

ASSETS = Path(__file__).parent / "assets"

OPTIONS = {
    "theme.headingFont": "serif",
    "theme.headingFontSizes": ["2.1rem", "1.55rem", "1.25rem"],
    "theme.baseRadius": "0.6rem",
    "theme.showWidgetBorder": True,
    "theme.light.primaryColor": "#17603f",
    "theme.light.backgroundColor": "#f7f3ea",
    "theme.light.secondaryBackgroundColor": "#fffdf8",
    "theme.light.textColor": "#1f2a24",
    "theme.light.borderColor": "#d9d1bf",
    "theme.dark.primaryColor": "#2f9e6b",
    "theme.dark.backgroundColor": "#111814",
    "theme.dark.secondaryBackgroundColor": "#1b2620",
    "theme.dark.textColor": "#ece8dc",
    "theme.dark.borderColor": "#34443b",
}


def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def paints_css(also: str = "") -> str:
    """Each horse's colours. `also` is a further selector for them, in which {} is the horse's number."""
    return "".join(
        f".dr-{horse}{also.format(number)}{{--paint:{PAINT[horse]};--ink:{INK[horse]}}}"
        for number, horse in enumerate(PAINT, 1)
    )


@cache
def _style() -> str:
    paints = paints_css(',[class*="st-key-pick-"] button:nth-child({})')
    horse = f':root{{--dr-horse:url("data:image/svg+xml,{quote(asset("horse.svg"))}")}}'
    sheets = "".join(asset(f"{name}.css") for name in ("style", "race", "people", "walkthrough", "languages"))
    return f"<style>{paints}{horse}{sheets}</style>"


def dress_page() -> None:
    st.set_page_config("Derby Referee", asset("horse.svg"), layout="wide")
    st.logo(asset("horse.svg"), size="large")
    st.html(_style())
    st.html(f'<span class="dr-script"></span><script>{asset("commands.js")}</script>', unsafe_allow_javascript=True)
