import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lookwalk import body
from lookwalk._core.bundled import bundled

people = st.builds(
    body.build_skeleton,
    mass_kg=st.floats(20, 150),
    height_m=st.floats(1.1, 2.1),
    sex=st.sampled_from(["", "female", "male"]),
)


@given(people)
def test_a_skeleton_has_its_mass_and_height_and_inertias_that_a_solid_can_have(skeleton):
    origins = body.pose(skeleton, [0])["position"][0]
    assert skeleton.sizes["segment"] == 22
    assert skeleton["mass"].sum() == pytest.approx(skeleton.mass_kg)
    assert (origins + skeleton["tip"]).sel(space="z").max() == pytest.approx(skeleton.height_m)
    assert (skeleton["inertia"].sum("space") > 2 * skeleton["inertia"].max("space")).all()
    centre = body.centre_of_mass(skeleton, body.pose(skeleton, [0]))[0] / skeleton.height_m
    assert 0.53 < centre.sel(space="z") < 0.58


@pytest.mark.parametrize("sex", ["female", "male"])
def test_split_segments_add_up_to_de_levas(sex):
    skeleton = body.build_skeleton(mass_kg=100, height_m=1.74, sex=sex)
    parts = skeleton.sel(segment=["chest", "upper_chest", "left_clavicle", "right_clavicle"])
    origins = body.pose(skeleton, [0])["position"][0]
    places = (origins + parts["centre"]).sel(segment=parts["segment"])
    centre = places.weighted(parts["mass"]).mean("segment")
    squares = (places - centre) ** 2
    inertia = (parts["inertia"] + parts["mass"] * (squares.sum("space") - squares)).sum("segment")
    length = parts["tip"].sel(segment=["chest", "upper_chest"], space="z").sum()
    table = pd.read_csv(bundled("data", "published", "body_segments.csv"), index_col=[0, 1])
    row = table.loc["upper_trunk", sex]
    assert parts["mass"].sum() == pytest.approx(row["mass_pct"], abs=0.01)
    assert 100 * (centre - origins.sel(segment="chest"))[2] / length == pytest.approx(
        row["centre_pct"]
    )
    radii = 100 * np.sqrt(inertia / parts["mass"].sum()) / length
    assert radii.to_numpy() == pytest.approx(row.iloc[-3:].to_numpy())


def test_our_table_agrees_with_another_transcription_of_de_leva(public_data):
    theirs = pd.read_csv(
        public_data("de_leva") / "BSP_ZdeLeva.txt", sep="\t", skiprows=2, header=None
    )
    theirs = theirs.set_index(theirs[0].str.strip()).loc[:, 3:]
    ours = pd.read_csv(bundled("data", "published", "body_segments.csv"), index_col=[0, 1])
    trunk = ["Head 2", "UpperTrunk 2", "MiddleTrunk", "LowerTrunk"]
    names = [*trunk, "UpperArm", "Forearm", "Hand", "Thigh", "Shank", "Foot"]
    for part, name in zip(ours.index.unique(0), names, strict=True):
        mass, centre, *radii = theirs.loc[name].to_numpy(float).reshape(5, 2)
        radii = [radii[2], radii[0], radii[1]] if name == "Foot" else radii
        expected = np.array([mass, 100 - centre if name in trunk else centre, *radii]).T
        assert ours.loc[part].to_numpy()[:, 1:] == pytest.approx(expected)
