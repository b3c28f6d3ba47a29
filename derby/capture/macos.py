"""What cameras need on macOS. Only there can it be imported."""

import AVFoundation

from derby.language import N_

RUN_LOOP_S = 0.01  # handles what is waiting, without holding up the main thread's other work
UNDECIDED, AUTHORIZED = 0, 3  # AVAuthorizationStatus; the other two are "restricted" and "denied"


def run_main_loop() -> None:
    until = AVFoundation.NSDate.dateWithTimeIntervalSinceNow_(RUN_LOOP_S)
    AVFoundation.NSRunLoop.mainRunLoop().runUntilDate_(until)


def refusal() -> str:
    """Why macOS keeps the cameras from us, if it does. Asking opens none."""
    status = AVFoundation.AVCaptureDevice.authorizationStatusForMediaType_(AVFoundation.AVMediaTypeVideo)
    if status == AUTHORIZED:
        return ""
    if status == UNDECIDED:
        return N_("macOS is asking whether the terminal may use the camera. Allow it.")
    return N_("macOS forbids the camera. Allow the terminal under System Settings > Privacy & Security > Camera.")
