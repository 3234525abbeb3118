import pytest

from lookwalk import InputError
from lookwalk.body.io.motion_formats import read_capture
from lookwalk.body.io.opensim import read_storage
from motion_files import write_c3d, write_mot, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


@pytest.mark.parametrize("share", [0, 0.001, 0.02, 0.5, 0.98])
@pytest.mark.parametrize("write", [write_c3d, write_trc, write_mot])
def test_a_truncated_file_is_refused_by_name(tmp_path, write, share):
    path = write(tmp_path / f"cut.{write.__name__[-3:]}")
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=path.name):
        read_storage(path) if write is write_mot else read_capture(path)
