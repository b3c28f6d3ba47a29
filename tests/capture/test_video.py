import os
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from derby import samples
from derby.capture.video import Recording, SourceError, VideoFile


def write_video(path, times_ms, rate=10, **muxing):
    """With three B-frames in a row, as phones write."""
    rng = np.random.default_rng(0)
    with av.open(str(path), "w", options={"movflags": "faststart", **muxing}) as container:
        options = {"preset": "ultrafast", "x264-params": "bframes=3:b-adapt=0:b-pyramid=normal:keyint=21:threads=1"}
        stream = container.add_stream("libx264", rate=rate, width=96, height=64, options=options)
        stream.codec_context.time_base = Fraction(1, 1000)
        for time_ms in times_ms:
            frame = av.VideoFrame.from_ndarray(rng.integers(0, 255, (64, 96, 3), np.uint8), format="bgr24")
            frame.pts, frame.time_base = time_ms, Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


@pytest.fixture
def five_seconds(tmp_path):
    return write_video(tmp_path / "花子's race é.mp4", range(0, 5000, 100))


def test_a_whole_video_gives_every_frame(five_seconds):
    video = VideoFile(five_seconds)
    frames = list(video.frames())
    assert [frame.time for frame in frames] == pytest.approx(np.arange(50) / 10)
    assert frames[0].image.shape == (64, 96, 3)
    assert video.duration == pytest.approx(5, abs=0.11)
    assert not video.broke_off


def test_only_wanted_frames_from_the_start_are_given(five_seconds):
    frames = VideoFile(five_seconds).frames(lambda time: round(time * 10) % 10 == 0, start=1.5)
    assert [frame.time for frame in frames] == pytest.approx([2, 3, 4])


def test_an_uneven_frame_rate_keeps_its_own_times(tmp_path):
    times_ms = [0, 30, 60, 400, 430, 1500, 1600, 4000, 4030]
    video = VideoFile(write_video(tmp_path / "phone.mp4", times_ms))
    assert [frame.time * 1000 for frame in video.frames()] == pytest.approx(times_ms)
    assert not video.broke_off
    assert [frame.time * 1000 for frame in video.frames(gap_s=0.12)][-4:] == pytest.approx(times_ms[-4:])


@pytest.mark.parametrize("rate", [10, 15, 20, 25, 30, 60])
def test_frames_that_are_not_wanted_are_not_even_decoded(tmp_path, rate):
    video = VideoFile(write_video(tmp_path / "race.mp4", [round(1000 * n / rate) for n in range(6 * rate)], rate))

    def watch(gap_s):
        decoded, given = [], [-1]
        for frame in video.frames(lambda time: decoded.append(time) or time - given[-1] > 0.119, gap_s=gap_s):
            given.append(frame.time)
        return len(decoded), np.diff(given[1:])

    (all_frames, usual), (fewer, gaps) = watch(0), watch(0.12)
    assert fewer < 0.8 * all_frames
    assert len(gaps) >= 0.9 * len(usual) and gaps.max() < usual.max() + 1.1 / rate
    assert not video.broke_off


def test_a_name_and_a_title_that_are_not_utf_8_do_no_harm(five_seconds):
    try:
        path = five_seconds.with_name(os.fsdecode(b"caf\xe9.mp4"))
        path.write_bytes(five_seconds.read_bytes().replace(b"VideoHandler", b"Vid\xe9oHandler"))
    except (OSError, UnicodeError):
        pytest.skip("this system has no such names")
    video = VideoFile(path)
    assert (video.name, len(list(video.frames()))) == ("café.mp4", 50)


def test_damage_in_the_middle_is_stepped_over(five_seconds):
    content = bytearray(five_seconds.read_bytes())
    content[len(content) // 3 : len(content) // 2] = bytes(len(content) // 2 - len(content) // 3)
    five_seconds.write_bytes(content)
    video = VideoFile(five_seconds)
    assert list(video.frames())[-1].time == pytest.approx(4.9)
    assert not video.broke_off


@pytest.fixture(scope="module")
def table():
    return cv2.resize(next(VideoFile(samples.RACE).frames()).image, (256, 144), interpolation=cv2.INTER_AREA)


def film_still(path, frame, codec="libx264", turn=0, **tags):
    with av.open(str(path), "w") as container:
        options = {"crf": "8", "preset": "ultrafast"}
        options |= {"x265-params": "log-level=none:pools=none"} if codec == "libx265" else {}
        stream = container.add_stream(codec, rate=10, width=frame.width, height=frame.height, options=options)
        stream.pix_fmt = frame.format.name
        for name, value in tags.items():
            setattr(stream.codec_context, name, value)
            setattr(frame, name, value)
        if turn:
            stream.set_display_rotation(turn)
        for frame.pts in range(3):
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return next(VideoFile(path).frames())


def assert_shows(frame, picture, levels=5):
    half = frame.wh[0] // 2, frame.wh[1] // 2
    assert frame.wh == picture.shape[1::-1]
    assert np.abs(frame.image - picture.astype(int)).mean() < levels
    assert np.abs(frame.resized(half) - cv2.resize(picture, half).astype(int)).mean() < levels


@pytest.mark.parametrize("turn", [0, 90, 180, -90])
def test_a_phone_that_was_held_sideways_gives_upright_pictures(tmp_path, table, turn):
    frame = av.VideoFrame.from_ndarray(table, format="bgr24").reformat(format="yuv420p")
    assert_shows(film_still(tmp_path / "phone.mov", frame, turn=turn), np.rot90(table, turn // 90))


@pytest.mark.parametrize(("matrix", "levels"), [("ITU709", "MPEG"), ("ITU601", "JPEG")])
def test_colours_are_read_as_the_video_states_them(tmp_path, matrix, levels):
    green = np.full((32, 48, 3), (40, 190, 30), np.uint8)
    frame = av.VideoFrame.from_ndarray(green, format="bgr24")
    frame = frame.reformat(format="yuv420p", dst_colorspace=matrix, dst_color_range=levels)
    tags = {"colorspace": frame.colorspace, "color_range": frame.color_range}
    assert_shows(film_still(tmp_path / "race.mp4", frame, **tags), green, levels=3)


def as_hdr(picture, transfer):
    """By ITU-R BT.2408: white is shown at 203 nits."""
    to_bt2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])
    luma = np.array([0.2627, 0.678, 0.0593])
    nits = 203 * (picture[..., ::-1] / 255) ** 2.4 @ to_bt2020.T + 1e-6
    if transfer == "HLG":
        scene = nits / 1000 / (nits @ luma / 1000)[..., None] ** (1 / 6)
        high = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-6)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), high)
    else:
        power = (nits / 10_000) ** 0.1593
        signal = ((0.8359 + 18.8516 * power) / (1 + 18.6875 * power)) ** 78.8438
    y = signal @ luma
    cb, cr = (cv2.resize((signal[..., i] - y) / span, None, fx=0.5, fy=0.5) for i, span in ((2, 1.8814), (0, 1.4746)))
    frame = av.VideoFrame(*picture.shape[1::-1], "yuv420p10le")
    for plane, levels in zip(frame.planes, (64 + 876 * y, 512 + 896 * cb, 512 + 896 * cr), strict=True):
        np.frombuffer(plane, np.uint16).reshape(plane.height, -1)[:, : plane.width] = levels.round()
    return frame


@pytest.mark.parametrize("turn", [0, 90, 180, -90])
def test_a_part_of_an_hdr_picture_is_as_in_the_whole(tmp_path, table, turn):
    frame = film_still(tmp_path / "phone.mov", as_hdr(table, "HLG"), "libx265", turn, color_trc=18)
    part = frame.around(np.array([[80, 80], [110, 100]]), 10).copy()
    assert np.abs(part.astype(int) - frame.image)[70:110, 70:120].max() <= 1
    assert not part[:32, :32].any()  # which would be work for nothing


@pytest.mark.parametrize(("transfer", "number"), [("HLG", 18), ("PQ", 16)])
def test_an_hdr_video_has_the_tables_own_colours(tmp_path, table, transfer, number):
    horses = np.uint8([[(30, 30, 200), (20, 120, 225), (40, 210, 220), (60, 150, 40), (190, 80, 30), (150, 50, 120)]])
    tags = {"colorspace": 9, "color_primaries": 9, "color_trc": number, "color_range": 1}
    for picture in (table, horses.repeat(64, axis=0).repeat(64, axis=1)):
        assert_shows(film_still(tmp_path / "iphone.mov", as_hdr(picture, transfer), "libx265", **tags), picture, 7)


def test_4k_is_read_at_half_its_size(tmp_path, table):
    strip = cv2.resize(table[:4], (3840, 64))
    frame = av.VideoFrame.from_ndarray(strip, format="bgr24").reformat(format="yuv420p")
    assert_shows(film_still(tmp_path / "4k.mp4", frame), cv2.resize(strip, (1920, 32)))


def test_a_video_that_breaks_off_gives_its_first_part_quietly(five_seconds, capfd):
    five_seconds.write_bytes(five_seconds.read_bytes()[: five_seconds.stat().st_size // 2])
    video = VideoFile(five_seconds)
    assert 10 < len(list(video.frames())) < 40
    assert video.broke_off
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("race.mp4", None, "no video file"),
        ("race.mp4", b"", "is empty"),
        ("race.mp4", b"shopping list\n" * 500, "not a video"),
        ("race.txt", b"shopping list\n" * 500, "not a video"),
        ("race.jpg", cv2.imencode(".jpg", np.zeros((64, 64, 3), np.uint8))[1].tobytes(), "single picture"),
    ],
    ids=["missing", "empty", "text as mp4", "text", "picture"],
)
def test_bad_files_name_their_cause(tmp_path, capfd, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(SourceError, match=cause):
        VideoFile(tmp_path / name)
    assert capfd.readouterr() == ("", "")


def test_several_files_run_on_one_clock(five_seconds):
    both = Recording([five_seconds, five_seconds])
    assert [frame.time for frame in both.frames()] == pytest.approx(np.arange(100) / 10)
    assert [frame.time for frame in both.frames(start=7.25)] == pytest.approx(np.arange(73, 100) / 10)


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_video_that_is_flagged_as_mirrored_is_shown_as_a_player_shows_it(tmp_path, turn):
    image = np.zeros((64, 96, 3), np.uint8)
    image[:16, :32] = 255
    with av.open(str(tmp_path / "a.mp4"), "w") as container:
        stream = container.add_stream("libx264", rate=10, width=96, height=64)
        stream.set_display_rotation(turn, hflip=True)
        for frame in (*[av.VideoFrame.from_ndarray(image, format="bgr24")] * 3, None):
            container.mux(stream.encode(frame))
    shown = next(VideoFile(tmp_path / "a.mp4").frames()).image
    assert np.abs(shown.astype(int) - np.rot90(image, turn // 90)[:, ::-1]).mean() < 3


def test_a_small_preview_is_not_taken_for_the_video(tmp_path):
    with av.open(str(tmp_path / "a.mp4"), "w") as container:
        tracks = [container.add_stream("libx264", rate=10, width=side, height=side) for side in (32, 128)]
        for track in tracks:
            picture = av.VideoFrame.from_ndarray(np.zeros((track.width, track.width, 3), np.uint8), format="bgr24")
            for frame in (picture, picture, picture, None):
                container.mux(track.encode(frame))
    assert [frame.wh for frame in VideoFile(tmp_path / "a.mp4").frames()] == [(128, 128)] * 3


@pytest.mark.parametrize("stated", [True, False], ids=["copied in part", "its recorder was killed"])
@pytest.mark.parametrize("share", [1.0, 0.6])
def test_an_mkv_that_breaks_off_says_so(tmp_path, stated, share):
    path = write_video(tmp_path / "a.mkv", range(0, 5000, 100), live="0" if stated else "1")
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    video = VideoFile(path)
    assert list(video.frames()) and video.broke_off == (share < 1)
