import pytest

from lookwalk import InputError, InputWarning, body

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


def test_a_list_is_read_from_its_own_folder_and_all_its_faults_are_named(tmp_path):
    listed = tmp_path / "trials.csv"
    listed.write_text("File;Forces;Static;Mass (kg);height_m;sex\na\\1.trc;f.mot;;70,5;;F\nb.c3d\n")
    table = body.list_trials(listed)
    assert table["trial"].tolist() == ["a/1", "b"]
    assert table.loc[0, ["forces", "mass_kg", "sex"]].tolist() == [
        str(tmp_path / "f.mot"),
        70.5,
        "female",
    ]
    listed.write_text("file,height_m,sex\na.c3d,175,\nb.c3d,,yes\n")
    with pytest.raises(InputError, match=r"line 2: height_m must be .*\n.*line 3: sex cannot"):
        body.list_trials(listed)


def test_a_misspelt_column_warns_and_any_other_is_ignored(tmp_path):
    listed = tmp_path / "trials.csv"
    listed.write_text("file,notes,forcs\na.trc,limps,a.mot\n")
    with pytest.warns(InputWarning, match="'forcs' is not used. Did you mean 'forces'") as caught:
        body.list_trials(listed)
    assert len(caught) == 1
