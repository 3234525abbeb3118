import warnings

import pytest

from lookwalk import InputWarning, body
from motion_files import write_mot


@pytest.fixture
def trc(tmp_path):
    """Where to write the squats' markers."""
    return tmp_path / "squats.trc"


@pytest.fixture
def mot(tmp_path):
    """The squats' forces, already written."""
    return write_mot(tmp_path / "squats.mot")


@pytest.fixture
def incomplete_markers():
    """Allow the warnings about missing markers, where any other is an error."""
    warnings.filterwarnings("ignore", ".*(no markers on|gaps that are over|left out)", InputWarning)


@pytest.fixture(scope="session")
def childs_walk(public_data):
    """A real walk's skeleton, filtered motion and contacts. Tests must not change them."""
    trial = body.read_trial(public_data("biomechzoo") / "straight" / "HC030A05.c3d")
    skeleton, raw = body.fit_body(trial)
    motion = body.filter_motion(raw)
    return skeleton, motion, body.find_contacts(skeleton, motion)
