from functools import cache

import pandas as pd
import pytest

import planned
from lookwalk import body


@cache
def _walk_trial(scenario):
    plan = planned.walk(scenario).plan
    trial = body.synthesize_markers(plan.skeleton, plan.motion, noise_m=0)
    return trial.assign_attrs(plan.skeleton.attrs)


@pytest.fixture(scope="session")
def walk_trial():
    """The markers of a planned walk: level, ascent or descent. Tests must not change them."""
    return _walk_trial


@pytest.fixture(scope="session")
def study_of():
    """Analyse some trials that have no files."""
    nothing_listed = body.select_trials("", [])
    return lambda **trials: body.analyse_trials(nothing_listed, synthetic=trials)


@pytest.fixture(scope="session")
def level_study(study_of, walk_trial):
    return study_of(walk=walk_trial("level"))


@pytest.fixture(scope="session")
def childrens_study(public_data):
    public_data("biomechzoo")
    return body.analyse_trials(body.public_trials(["biomechzoo"]))


@pytest.fixture
def stance_table():
    """Make the stances of a trial that lasts from 0 to `end_s`, from each side's (start, end)."""

    def make(end_s, **spans):
        rows = [(side, *span) for side, own in spans.items() for span in own]
        table = pd.DataFrame(rows, columns=["side", "start_s", "end_s"])
        table = table.sort_values("start_s", ignore_index=True)
        return table.assign(has_contact=table["start_s"] > 0, has_toe_off=table["end_s"] < end_s)

    return make
