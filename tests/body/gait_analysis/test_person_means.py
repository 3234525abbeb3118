import numpy as np
import pandas as pd
import pytest

from lookwalk import body

COLUMNS = ["participant", "condition", "side", "loads_from", "knee_deg", "knee_nm_per_kg", "group"]


def table(*rows):
    return pd.DataFrame(rows, columns=COLUMNS).assign(trial="t", dataset="own", activity="level")


def test_a_person_counts_once_however_many_strides_they_give():
    ann = [("ann", "pre", "left", "plates", 10.0, 1.0, "patient")] * 9
    ann += [("ann", "pre", "right", "plates", 20.0, 1.0, "patient")]
    others = [("bob", "pre", "left", "plates", 25.0, 2.0, "control")]
    others += [("bob", "post", "left", "plates", 0.0, 0.0, "control")]
    people = body.means_by_participant(table(*ann, *others))
    assert people["n"].tolist() == [9, 1, 1, 1]
    assert people["group"].tolist() == ["patient", "patient", "control", "control"]
    conditions = body.means_by_condition(people).set_index("condition")
    before = conditions.loc["pre", ["participants", "knee_deg", "knee_deg_sd"]]
    assert before.tolist() == pytest.approx([2, 20, np.std([15, 25], ddof=1)], abs=1e-4)
    assert np.isnan(conditions.loc["post", "knee_deg_sd"])


def test_estimated_loads_are_never_averaged_with_measured_ones():
    people = body.means_by_participant(
        table(
            ("ann", "", "left", "estimate", 10.0, 9.0, "a"),
            ("ann", "", "left", "plates", 20.0, 1.0, "b"),
            ("bob", "", "left", "", 30.0, np.nan, "a"),
            ("bob", "", "left", "estimate", 40.0, 5.0, "a"),
        )
    )
    measures = ["loads_from", "knee_deg", "knee_nm_per_kg"]
    assert people[measures].to_numpy().tolist() == [["plates", 15, 1], ["estimate", 35, 5]]
    assert people["group"].tolist() == ["", "a"]
    assert body.means_by_condition(people).loc[0, measures].tolist() == ["plates", 25, 1]
