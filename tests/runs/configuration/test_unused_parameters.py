"""Nothing that a user sets is passed over in silence."""

import warnings

import pytest

from lookwalk import InputError, InputWarning, runs
from lookwalk._core.bundled import bundled
from lookwalk.runs.configuration.notebooks import load_notebooks
from lookwalk.runs.configuration.run_config import configure_run
from lookwalk.runs.sweeps.parameter_grid import expand_grid
from support import edit, lookwalk


@pytest.fixture(autouse=True)
def strict_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with warnings.catch_warnings(action="error", category=InputWarning):
        yield


def configure(study="demo", only="", **parameters):
    return configure_run(runs.read_request(study, only, parameters))


@pytest.mark.parametrize(
    "parameters",
    [
        {"assessed_scenario": "a.yaml", "building": "b.ifc"},
        {"assessed_scenario": "a.yaml", "personas": "cane"},
        {"assessed_scenario": "a.yaml", "start": "hall"},
        {"assessed_scenario": "a.yaml", "goal": "hall"},
        {"building": "b.ifc", "public_building": "duplex"},
        {"recordings": "mine", "head_dataset": "classyglass"},
    ],
)
def test_two_answers_to_one_question_are_refused(parameters):
    winner, loser = parameters
    with pytest.raises(InputError, match=f"{loser} is used only if {winner} is empty"):
        configure(**parameters)


@pytest.mark.parametrize(
    "parameters",
    [
        {"imu_yaw_positive": "right"},
        {"synthetic_sessions": 2, "recordings": "mine"},
        {"synthetic_sessions": 2, "head_dataset": "classyglass"},
        {"realism_clips": 10, "realism_seeds": 0},
        {"rig_facing": "-z"},
        {"head_time_s": 0.2, "head_smoothing": "slerp"},
        {"sign_priority": 3, "attending": False},
    ],
)
def test_a_setting_that_nothing_will_use_is_named(parameters):
    with pytest.warns(InputWarning, match=f"^{next(iter(parameters))} is used only if"):
        configure(**parameters)


def test_what_a_built_in_study_says_gives_way_in_silence(tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: public\nrecordings: mine\nbuilding: b.ifc")
    assert configure("mine.yaml").parameters["building"] == str(tmp_path / "b.ifc")
    assert configure("smoke", assessed_scenario="a.yaml", recordings="mine")


def test_an_override_outranks_a_study_but_a_study_does_not_outrank_it(tmp_path):
    (tmp_path / "mine.yaml").write_text("building: b.ifc")
    with pytest.warns(InputWarning, match="building is used only if"):
        configure("mine.yaml", assessed_scenario="a.yaml")
    with pytest.raises(InputError, match="public_building is used only if"):
        configure("mine.yaml", public_building="duplex")
    assert configure("mine.yaml", building="", public_building="duplex")


def test_a_default_that_is_restated_in_vain_is_named_only_if_it_is_a_choice_of_data():
    with pytest.warns(InputWarning, match="head_dataset is used only if"):
        configure(recordings="mine", head_dataset="synthetic")
    assert configure(recordings="mine", synthetic_sessions=5)


def test_a_sweep_is_judged_by_its_points():
    request = runs.read_request("demo", "01", {"imu_yaw_positive": "right"})
    assert len(expand_grid(request, runs.read_axes(request, ["recordings=a,b"]))) == 2
    request = runs.read_request("demo", "01", {"recordings": "a"})
    with pytest.warns(InputWarning, match="synthetic_sessions") as caught:
        expand_grid(request, runs.read_axes(request, ["synthetic_sessions=1,2,3"]))
    assert len(caught) == 1


def test_a_value_that_is_given_twice_is_refused():
    with pytest.raises(InputError, match="The study is given twice"):
        runs.read_request("smoke", parameters={"study": "public"})
    with pytest.raises(InputError, match="out is given twice"):
        runs.read_request(parameters={"out": "a"}, out="b")
    result = lookwalk("run", "-p", "personas", "cane", "-p", "personas", "walker")
    assert (result.returncode, "-p personas is given twice" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("old", "new"), [('str = \\"demo', 'str = \\"smoke'), ('out: Path = \\"', 'out: Path = \\"x')]
)
def test_a_study_or_folder_that_only_a_cell_names_is_not_passed_over(project, old, new):
    edit(project / "notebooks/03_apart.ipynb", old, new)
    with pytest.warns(InputWarning, match="03_apart names the"):
        runs.read_request()


def test_the_shipped_conditions_name_real_parameters():
    checked = 0
    for notebook in load_notebooks(bundled("notebooks")).values():
        for dependence in notebook.dependences:
            assert {*dependence.names, *dependence.when} <= notebook.declared.keys()
            checked += 1
    assert checked
