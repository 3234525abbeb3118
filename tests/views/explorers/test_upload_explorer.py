import pytest

from lookwalk import InputError, head
from lookwalk.views.explorers.upload_explorer import UploadedFile, read_upload
from support import write_export


def test_an_uploads_name_is_not_a_path(tmp_path):
    upload = UploadedFile("../../../x.csv", write_export(tmp_path / "a.csv").read_bytes())
    cohort, description = read_upload((upload,), head.Hints())
    assert cohort.sizes["sample"] == 200
    assert description.startswith("_.._.._x.csv:")


def test_an_unreadable_upload_is_named_without_its_scratch_folder():
    with pytest.raises(InputError, match=r"^b\.csv: the file is empty"):
        read_upload((UploadedFile("b.csv", b""),), head.Hints())
