import os
import stat

import pytest

from derby.cli import main
from derby.storage.home import make_folder
from tests.saved import begun

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_new_home_is_private_from_its_first_moment(derby_home):
    make_folder(derby_home / "races")
    assert mode(derby_home) == 0o700


def test_a_home_that_others_could_read_is_closed_by_the_next_command(derby_home):
    begun()
    derby_home.chmod(0o755)
    with pytest.raises(SystemExit, match="0"):
        main(["races"])
    assert mode(derby_home) == 0o700


def test_in_a_folder_that_everyone_shares_only_our_own_folders_are_closed(derby_home):
    derby_home.mkdir()
    derby_home.chmod(0o1777)
    begun()
    assert (mode(derby_home), mode(derby_home / "races")) == (0o1777, 0o700)
