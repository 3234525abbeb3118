import pytest

from lookwalk import InputError, InputWarning, body
from motion_files import LABELS, markers, write_mot, write_trc


def analyse(folder, text, **options):
    (folder / "trials.csv").write_text(text)
    return body.analyse_trials(body.list_trials(folder / "trials.csv"), **options)


def test_each_row_has_its_marker_set_and_its_own_columns_reach_the_results(tmp_path):
    write_trc(tmp_path / "a.trc")
    numbered = {label: f"M{number}" for number, label in enumerate(LABELS.values())}
    write_trc(tmp_path / "b.trc", {numbered[label]: path for label, path in markers().items()})
    lines = ["format_version: 1"]
    for side in body.SIDES:
        own = {name: numbered[label] for name, label in LABELS.items() if name.startswith(side)}
        entries = ", ".join(f"{name.partition('_')[2]}: {label}" for name, label in own.items())
        lines.append(f"{side}: {{{entries}}}")
    (tmp_path / "b.yaml").write_text("\n".join(lines))
    write_mot(tmp_path / "f.mot")
    with pytest.warns(InputWarning, match="b.trc: no markers on the head"):
        study = analyse(
            tmp_path,
            "file,grf,marker_set,condition,side,shoes\n"
            "a.trc,f.mot,,before,weak,007\nb.trc,f.mot,b.yaml,after,strong,\n",
        )
    peaks = body.stance_peaks(study, body.sample_stances(study), 2.0).query("side == 'left'")
    carried = peaks[["participant", "condition", "listed_side", "shoes"]].to_numpy().tolist()
    assert carried == [["a", "before", "weak", "007"], ["b", "after", "strong", ""]]
    first, second = peaks["knee_extension_nm_per_kg"]
    assert first == pytest.approx(second, rel=0.01)


def test_a_listed_load_is_not_taken_for_the_body(tmp_path):
    write_trc(tmp_path / "a.trc")
    write_mot(tmp_path / "f.mot")
    study = analyse(tmp_path, "file,forces,Load (kg)\na.trc,f.mot,10\n")
    assert study.trials.loc[0, ["mass_kg", "load_kg"]].tolist() == pytest.approx([54, 10], abs=0.2)


def test_bad_trials_are_named_together_or_left_out(tmp_path):
    write_trc(tmp_path / "a.trc")
    text = "file,mass_kg\na.trc,64\nlost.c3d,\ngone.trc,\n"
    with pytest.raises(InputError, match=r"lost.c3d.*\n.*gone.trc.*\n.*skip_bad_trials"):
        analyse(tmp_path, text)
    with pytest.warns(InputWarning, match="Left out"):
        study = analyse(tmp_path, text, skip_bad_trials=True)
    assert study.trials["used"].tolist() == [True, False, False]
