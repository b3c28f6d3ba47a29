// The laptop's tab asks what to call for as long as it is open, whichever page it shows. The reply sets the pace.
addEventListener("click", unlockSound, { capture: true });
if (navigator.userActivation?.hasBeenActive) unlockSound();
for (;;) {
  try {
    call(await (await fetch(`/live/caller?screen=${caller.screen}&wish=${caller.audio ? 1 : 0}`)).json());
  } catch {
    await new Promise((resolve) => setTimeout(resolve, 1000)); // the referee has stopped, and may be started again
  }
}
