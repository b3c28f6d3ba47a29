"""The pages' scripts in Chromium, against stand-ins for what other systems' browsers do."""

import pytest

from derby.ui.theme import asset

MAC = ["Albert", "Bad News", "Bulles", "Daniel", "Eddy (English (UK))", "Samantha", "Zarvox"]
WAKE_LOCK = """
window.clock = 0;
performance.now = () => clock;
window.asked = [];
window.refusing = true;
const request = async () => {
  asked.push({ released: false, release() { this.released = true; } });
  if (refusing) throw new DOMException("", "NotAllowedError");
  return asked.at(-1);
};
Object.defineProperty(navigator, "wakeLock", { value: { request } });
"""


@pytest.mark.parametrize(
    ("names", "defaults", "chosen"),
    [
        (MAC, MAC, "Daniel"),  # Safari calls every voice the default
        (MAC, ["Samantha"], "Samantha"),
        (MAC, ["Zarvox"], "Daniel"),
        (["Microsoft David", "Microsoft Zira"], [], "Microsoft David"),
        (["Albert", "Google US English"], [], None),
    ],
)
def test_a_foul_is_spoken_by_a_plain_voice_on_this_computer(page, names, defaults, chosen):
    voices = [{"name": n, "lang": "en-US", "default": n in defaults, "localService": "Google" not in n} for n in names]
    page.add_script_tag(content=asset("sound.js"))
    pick = "voices => { speechSynthesis.getVoices = () => voices; return localVoice()?.name; }"
    assert page.evaluate(pick, voices) == chosen


def test_a_wake_lock_that_is_refused_or_taken_back_is_asked_for_again(page):
    def after(script):
        page.evaluate(f"{script}; stayAwake(true)")
        return page.evaluate("[!awake.refused, asked.length]")

    page.add_script_tag(content=WAKE_LOCK + asset("awake.js"))
    assert after("clock += 100") == [False, 1]
    assert after("clock += 100") == [False, 1]
    assert after("clock += 6000") == [False, 2]
    assert after("refusing = false; document.body.click()") == [True, 3]
    assert after("clock += 6000") == [True, 3]
    assert after("asked.at(-1).release()") == [True, 4]
    assert page.evaluate("stayAwake(false), asked.at(-1).released")
