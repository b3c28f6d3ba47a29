import os

from derby.storage.files import write_bytes


def test_what_a_kill_left_is_swept_up_by_a_later_write(tmp_path):
    left, busy, own = tmp_path / f".{'a' * 32}.part", tmp_path / f".{'b' * 32}.part", tmp_path / ".mine.part"
    for file in (left, busy, own):
        file.touch()
    for file in (left, own):
        os.utime(file, (0, 0))
    write_bytes(tmp_path / "new", b"1")
    assert set(tmp_path.iterdir()) == {busy, own, tmp_path / "new"}
