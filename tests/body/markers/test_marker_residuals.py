import numpy as np
import pytest

from lookwalk import body
from motion_files import MASS_KG, markers_with_clusters, write_trc


def test_only_a_marker_that_wobbles_on_its_bone_has_a_residual(trc):
    points = markers_with_clusters()
    points["LTIB2"][:, 1] += 0.01 * np.sin(np.linspace(0, 20 * np.pi, len(points["LTIB2"])))
    points["LTIB2"][100:130] = np.nan
    with pytest.warns(match="gaps that are over"):
        _, motion = body.fit_body(body.read_trial(write_trc(trc, points)), mass_kg=MASS_KG)
    residual = motion["marker_residual"]
    assert residual.units == "m"
    assert residual.sel(marker="LTIB2").marker_segment == "left_shank"
    assert residual.sel(marker="LTIB2") == pytest.approx(0.01 / np.sqrt(2), rel=0.1)
    assert residual.drop_sel(marker="LTIB2").max() < 0.001
