from pathlib import Path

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


def read(folder, text, **options):
    (folder / "trials.csv").write_text(text, encoding="utf-8")
    return body.list_trials(folder / "trials.csv", **options)


@pytest.mark.parametrize(
    ("heading", "cell", "column", "value"),
    [
        ("GRF", "a.mot", "forces", "a.mot"),
        ("Subject ID", "007", "participant", "007"),
        ("subject", "NA", "participant", ""),
        ("Condition", "none", "condition", "none"),
        ("Weight (kg)", "61.5", "mass_kg", 61.5),
        ("Weight (lbs)", "200", "mass_kg", 90.718474),
        ("mass_kg", "200 lb", "mass_kg", 90.718474),
        ("Height [cm]", "172", "height_m", 1.72),
        ("height", "1720 mm", "height_m", 1.72),
        ("Height", "1.72", "height_m", 1.72),
        ("Gender", "M.", "sex", "male"),
        ("load_kg", "-20", "load_kg", -20),
        ("notes", "limps", "notes", "limps"),
        ("seat_height", "0.45", "seat_height", "0.45"),
        ("trial", "01", "listed_trial", "01"),
    ],
)
def test_a_column_is_understood_or_carried(tmp_path, heading, cell, column, value):
    understood = read(tmp_path, f"file,{heading}\na.trc,{cell}\n").loc[0, column]
    if isinstance(value, str):
        assert understood.removeprefix(str(tmp_path)).lstrip("/\\") == value
    else:
        assert understood == pytest.approx(value)


@pytest.mark.parametrize(
    ("heading", "suggestion"),
    [
        ("forcs", "'forces'"),
        ("weight", "'mass_kg'"),
        ("Weight (N)", "'mass_kg'"),
        ("conditon", "'condition'"),
        ("partcipant", "'participant'"),
        ("markerset_yaml", "'marker_set'"),
        ("Cut-off (Hz)", "marker_cutoff_hz"),
    ],
)
def test_a_column_that_looks_meant_for_us_is_refused(tmp_path, heading, suggestion):
    with pytest.raises(InputError, match=suggestion):
        read(tmp_path, f"file,{heading}\na.trc,1\n")


def test_names_that_differ_in_case_or_stray_marks_are_one(tmp_path):
    text = "file,participant,condition\na.trc,P1,pre\nA.c3d,p1.,Pre\nb.trc,P1,pre\n"
    with pytest.warns(InputWarning, match="is taken to be"):
        table = read(tmp_path, text)
    assert set(table["participant"] + table["condition"]) == {"P1pre"}
    assert table["trial"].tolist() == ["a", "A (2)", "b"]
    with pytest.warns(InputWarning, match="line 3 repeats an earlier trial"):
        read(tmp_path, "file\na.trc\nA.trc\n")


def test_what_one_row_says_of_a_participant_holds_for_the_others(tmp_path):
    rows = ["a,ann,pre,60,f", "b,ann,pre,,", "c,ann,post,55,", "d,ann,late,,", "e,,pre,,"]
    table = read(tmp_path, "\n".join(["file,participant,condition,mass_kg,sex", *rows]))
    assert table["mass_kg"].fillna(0).tolist() == [60, 60, 55, 0, 0]
    assert table["sex"].tolist() == ["female"] * 4 + [""]
    with pytest.raises(InputError, match="participant ann differ in sex"):
        read(tmp_path, "file,participant,sex\na,ann,f\nb,ann,m\n")


def test_a_marker_set_for_all_serves_the_rows_that_name_none_or_is_refused(tmp_path):
    default = tmp_path / "all.yaml"
    table = read(tmp_path, "file,marker_set\na.trc,\nb.trc,b.yaml\n", marker_set=default)
    assert table["marker_set"].tolist() == [str(default), str(tmp_path / "b.yaml")]
    with pytest.raises(InputError, match=r"marker_set .* would not be used"):
        read(tmp_path, "file,marker_set\nb.trc,b.yaml\n", marker_set=default)
    with pytest.raises(InputError, match="set trials too"):
        body.select_trials("", [], default)


def test_a_row_may_name_a_shipped_marker_set(tmp_path):
    (file,) = read(tmp_path, "file,marker_set\na.trc,plug_in_gait\n")["marker_set"]
    assert "left_heel" in body.load_marker_set(Path(file))


def test_own_trials_and_public_ones_are_both_studied(tmp_path, public_data):
    public_data("gait2354")
    read(tmp_path, "file,shoes\ngait2354/subject01_walk1.trc,none\n")
    table = body.select_trials(tmp_path / "trials.csv", ["gait2354"], tmp_path / "mine.yaml")
    assert table["dataset"].tolist() == ["gait2354", "own"]
    assert table["trial"].is_unique
    assert table["shoes"].tolist() == ["", "none"]
    assert table["marker_set"].astype(bool).tolist() == [False, True]
