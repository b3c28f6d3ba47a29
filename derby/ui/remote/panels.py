"""On the laptop: the codes that let a phone or a scoreboard in, and the buttons that shut them out."""

from urllib.parse import urlsplit

import segno
import streamlit as st

from derby.language import _, translated
from derby.language.markup import macros
from derby.live.loop import the_live
from derby.live.sources import Source
from derby.ui.components.fields import attempt, field, toast
from derby.ui.components.text import md
from derby.ui.race.choices import choices, remember
from derby.ui.remote.addresses import home_addresses
from derby.ui.remote.camera import CAMERA, phone_is_connected
from derby.ui.remote.pairing import DIGITS
from derby.ui.remote.photos import INBOX
from derby.ui.remote.scoreboard import PAIRING, SCOREBOARD
from derby.ui.remote.site import Site
from engine import DerbyError

CHECK_EVERY_S = 1.0


def start(site: Site) -> None:
    """For callbacks. A failure is shown in the site's panel."""
    try:
        site.start(choices().network)
    except DerbyError as error:
        st.session_state[f"{site.name}-problem"] = translated(error)
    remember(scoreboard_port=urlsplit(SCOREBOARD.origin or "").port or 0)


def _stop(site: Site) -> None:
    site.stop()
    remember(scoreboard_port=urlsplit(SCOREBOARD.origin or "").port or 0)


def lend_the_phone() -> None:
    """For photos. Its port closes again with `release_the_phone`."""
    st.session_state["phone-lent"] = True


def release_the_phone() -> None:
    """Unless it is the table's camera, or it was not this tab that asked it for photos."""
    if st.session_state.pop("phone-lent", False):
        INBOX.stop_asking()
        if the_live().source != Source("phone"):
            CAMERA.stop()


def phone_panel() -> bool:
    """True if a phone can connect."""
    if not _is_on(CAMERA, _("Show the phone's code"), _("A phone on your Wi-Fi becomes the camera. It needs no app.")):
        return False
    _phone_status()
    return True


@st.fragment(run_every=CHECK_EVERY_S)
def _phone_status() -> None:
    if CAMERA.link is None:
        st.rerun()
    if phone_is_connected():
        _controls(CAMERA, _("The phone is connected."))
    else:
        _phone_code()


def phone_button() -> None:
    """During a race, for a phone that has lost its page."""
    with st.popover(_("Phone"), icon=":material/smartphone:"):
        if _is_on(CAMERA, _("Show the phone's code"), _("The phone is shut out.")):
            _phone_code()


def _phone_code() -> None:
    st.html(macros("ui/remote/panels.html").phone(_qr_code(CAMERA)))
    _controls(CAMERA)
    _firewall_hint()


def scoreboard_button() -> None:
    label = _("Scoreboard is on") if SCOREBOARD.link else _("Scoreboard")
    with st.popover(label, icon=":material/tv:", key="scoreboard"):
        about = _("A TV, tablet or phone on your Wi-Fi shows the calls and the standings, and takes your answers.")
        if not _is_on(SCOREBOARD, _("Show the scoreboard's code"), about):
            return
        st.html(macros("ui/remote/panels.html").scoreboard(_qr_code(SCOREBOARD), SCOREBOARD.origin))
        with st.form("pairing", clear_on_submit=True, border=False):
            row = st.container(horizontal=True, vertical_alignment="bottom")
            row.text_input(_("The code that the TV shows"), key="pairing-code", max_chars=DIGITS, autocomplete="off")
            row.form_submit_button(_("Pair the TV"), on_click=attempt, args=(_pair,))
        _controls(SCOREBOARD)
        _firewall_hint()


def _pair() -> None:
    PAIRING.confirm(st.session_state["pairing-code"], SCOREBOARD.secret)
    toast(_("The TV is paired."), ":material/tv:")


def _is_on(site: Site, label: str, about: str) -> bool:
    if problem := st.session_state.pop(f"{site.name}-problem", None):
        st.error(md(problem))
    if site.link is None:
        st.caption(about)
        st.button(label, f"{site.name}-start", icon=":material/qr_code_2:", on_click=start, args=(site,))
    return site.link is not None


def _qr_code(site: Site) -> str:
    return segno.make_qr(site.link or "", error="m").png_data_uri(scale=8)


def _firewall_hint() -> None:
    st.caption(_("Nothing opens? Allow Python through this computer's firewall, and keep off a guest Wi-Fi."))


def _controls(site: Site, state: str = "") -> None:
    def move(address: str) -> None:
        remember(network=address)
        start(site)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if state:
            st.html(macros("ui/remote/panels.html").state(state))
        hint = _("Shuts out whoever has the old code")
        st.button(_("New code"), f"{site.name}-revoke", hint, attempt, (site.revoke,), icon=":material/lock_reset:")
        st.button(_("Stop"), f"{site.name}-stop", on_click=_stop, args=(site,), icon=":material/wifi_off:")
        addresses = home_addresses()
        if addresses and list(addresses) != [site.address] and not state:
            index = list(addresses).index(site.address) if site.address in addresses else None
            st.selectbox(
                _("Network"),
                addresses,
                index,
                lambda address: f"{addresses[address]}: {address}",
                placeholder=_("The network has changed"),
                label_visibility="collapsed",
                **field(f"{site.name}-network", site.address if index is not None else None, move),
            )
