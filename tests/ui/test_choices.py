import io
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from derby import samples
from derby.capture.video import SourceError
from derby.live.sources import Source
from derby.ui.race import choices as choices_module
from derby.ui.race.choices import Choices, choices, remember
from derby.ui.race.lobby import seat
from derby.ui.race.source_chooser import camera_list
from derby.ui.race.video_files import keep_videos, videos_at


def after_a_restart():
    choices_module._known.clear()
    return choices()


def test_choices_outlast_a_restart():
    remember(kind="stream", stream="http://phone.test:8080", names=("花子", "=1+1"), player_count=2, muted=True)
    assert choices() == after_a_restart() != Choices()


@pytest.mark.parametrize("url", ["rtsp://me:hunter2@phone.test/live", "rtsp://phone.test/me/hunter2/live"])
def test_a_password_is_kept_in_memory_only(derby_home, url):
    remember(kind="stream", stream=url)
    assert choices().stream == url
    assert "hunter2" not in (derby_home / "choices.json").read_text() + repr(choices())


def test_a_path_that_an_earlier_release_saved_is_taken_off_the_disk(derby_home):
    derby_home.mkdir()
    (derby_home / "choices.json").write_text('{"format": 1, "stream": "rtsp://phone.test/me/hunter2", "muted": true}')
    assert (choices().stream, choices().muted) == ("rtsp://phone.test/me/hunter2", True)
    saved = json.loads((derby_home / "choices.json").read_text())
    assert (saved["stream"], saved["muted"]) == ("", True)


def test_an_address_that_opens_without_its_path_is_remembered(derby_home):
    remember(stream="http://phone.test:8080/video")
    assert json.loads((derby_home / "choices.json").read_text())["stream"] == "http://phone.test:8080"


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "is empty"), ("[1]", "an object"), ("{", "not valid JSON"), ('{"format": "x"}', "format should")],
)
def test_a_damaged_file_is_named_and_kept_and_new_choices_are_saved(derby_home, content, cause):
    derby_home.mkdir()
    (derby_home / "choices.json").write_text(content)
    assert "choices.damaged.json" in choices().problem
    assert cause in choices().problem
    remember(muted=True)
    assert '"muted": true' in (derby_home / "choices.json").read_text()
    assert (derby_home / "choices.damaged.json").read_text() == content


def test_damaged_entries_mean_choosing_again(derby_home):
    derby_home.mkdir()
    (derby_home / "choices.json").write_text('{"format": 1, "player_count": "six", "names": 3, "muted": null}')
    assert choices() == Choices()


def test_a_file_edited_by_hand_is_read_and_a_bad_entry_costs_only_itself(derby_home):
    derby_home.mkdir()
    typed = '{"Player_Count": "5", "MUTED": "true", "names": [" Ana "], "kind": null, "house_rules": [{}], "video": 3}'
    (derby_home / "choices.json").write_text(typed, encoding="utf-8-sig")
    assert choices() == Choices(player_count=5, muted=True, names=("Ana",))


@pytest.mark.parametrize("form", ["{}", ' "{}" ', "'{}'", "~/my race.mp4", "file:"])
def test_a_video_is_taken_by_its_path_as_people_paste_it(tmp_path, monkeypatch, form):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    path = Path(shutil.copy(samples.RACE, tmp_path / "my race.mp4"))
    assert videos_at(path.as_uri() if form.startswith("file") else form.format(path)) == [path]


@pytest.mark.parametrize("typed", ["gone.mp4", ".", "x" * 5000, "a\0b", "~nobody-at-all/race.mp4"], ids=lambda t: t[:9])
def test_a_path_that_is_no_video_is_refused(typed):
    with pytest.raises(SourceError):
        videos_at(typed)


def test_a_newer_file_is_refused_and_left_alone(derby_home):
    derby_home.mkdir()
    file = derby_home / "choices.json"
    file.write_text(json.dumps({"format": 2, "kind": "hologram"}))
    assert "newer Derby Referee" in choices().problem
    remember(kind="demo")
    assert (choices().kind, json.loads(file.read_text())["kind"]) == ("demo", "hologram")


def test_the_last_releases_choices_open(shared, derby_home):
    derby_home.mkdir()
    (derby_home / "choices.json").write_bytes((shared / "released/9eebf47/home/choices.json").read_bytes())
    assert (choices().kind, choices().player_count, choices().names[1], choices().problem) == ("demo", 5, "さくら", "")


def test_a_camera_is_listed_once_unless_the_browsers_way_is_chosen():
    chosen = Choices(kind="camera", browser_cameras=("HD Webcam (046d:0825)", "Continuity"))
    assert list(camera_list(["HD Webcam"], chosen).values()) == [
        Source("camera", "HD Webcam"),
        Source("browser", "Continuity"),
        Source("browser"),
    ]
    both_ways = camera_list(["HD Webcam"], replace(chosen, kind="browser")).values()
    assert {Source("camera", "HD Webcam"), Source("browser", "HD Webcam (046d:0825)")} < set(both_ways)


def test_every_player_gets_a_name_of_their_own():
    assert seat(["Ann", " ", "ANN ", "player 3"], 4) == ("Ann", "player 3", "Player 4", "Player 5")


def test_an_upload_stays_in_its_folder_and_only_a_video_replaces_it(derby_home):
    def kept():
        return [path for path in derby_home.parent.rglob("*") if path.is_file()]

    def keep_video(name, content):
        return keep_videos([(name, content)])[0]

    video = samples.RACE.read_bytes()
    first = keep_video("../../花子: race?.mp4", io.BytesIO(video))
    assert first.parents[2] == derby_home / "uploads"
    with pytest.raises(SourceError, match=r"notes\.mp4 is not a video"):
        keep_video("notes.mp4", io.BytesIO(b"shopping list"))
    assert kept() == [first]
    second = keep_video("second.mp4", io.BytesIO(video))
    assert kept() == [second]


def test_a_widget_with_no_value_changes_no_choice():
    remember(player_count=3)
    remember(player_count=None, muted=True)
    assert (choices().player_count, choices().muted) == (3, True)


def test_several_files_are_one_recording_in_the_order_of_their_numbers():
    video = samples.RACE.read_bytes()
    kept = keep_videos([(name, io.BytesIO(video)) for name in ("part 10.mp4", "Part 2.mp4")])
    assert [path.name for path in kept] == ["Part 2.mp4", "part 10.mp4"]
    assert videos_at(" ".join(f'"{path}"' for path in kept)) == kept
