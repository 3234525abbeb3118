import pytest

from lookwalk import InputError, body
from motion_files import Z_UP, write_mot, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


def test_forces_that_do_not_belong_are_refused(trc, mot):
    write_trc(trc)
    with pytest.raises(InputError, match=r"along \+Z, but the markers' up axis is \+Y"):
        body.read_trial(trc, forces=write_mot(mot, axes=Z_UP))
    with pytest.raises(InputError, match="same trial"):
        body.read_trial(trc, forces=write_mot(mot, delay_s=10))
    with pytest.raises(InputError, match="not a MOT or STO file"):
        body.read_trial(trc, forces=trc)
    with pytest.raises(InputError, match="this is a MOT or STO file"):
        body.read_trial(mot)
