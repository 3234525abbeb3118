"""The exported run in three.js, which shares no code with the library."""

import os
from pathlib import Path
from urllib.parse import urlparse

import numpy as np
import pytest
import xarray as xr

from gltf_files import VALIDATOR, validate


def z_up(points):
    return np.asarray(points)[..., [0, 2, 1]] * [1, -1, 1]


def test_an_independent_viewer_plays_the_whole_run(browser, smoke_run):
    file = smoke_run / "11_virtual_human/visit_1.glb"
    motion, page, errors = xr.load_dataset(file.with_suffix(".nc")), browser.new_page(), []
    assert validate(file) == []

    def serve(route):
        name = urlparse(route.request.url).path[1:]
        route.fulfill(path=file if name == "run.glb" else VALIDATOR / name)

    page.route("http://127.0.0.1/**", serve)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda x: errors.append(x.text) if "THREE.Property" in x.text else None)
    page.goto("http://127.0.0.1/viewer.html")
    page.wait_for_function("Boolean(window.show)")
    pictures = set()
    for time_s in motion["time"].values[50:-1:250].tolist():
        found, now = page.evaluate(f"show({time_s}, [-2.2, 1.2, 3])"), motion.sel(time=time_s)
        joints = z_up([found["nodes"][name] for name in now["segment"].values])
        assert joints == pytest.approx(now["position"].values, abs=1e-3)
        eyes = z_up([found["nodes"][f"{side}_eye"] for side in ("left", "right")])
        assert eyes == pytest.approx(now["eye_position"].values, abs=1e-3)
        # The skin follows the bones, and encloses them closely.
        low, high = np.sort(z_up(found["boxes"]["adult_mesh"]), axis=0)
        margins = np.array([joints.min(axis=0) - low, high - joints.max(axis=0)])
        assert 0 < margins.min() < margins.max() < 0.25
        pictures.add(picture := page.locator("canvas").screenshot())
        if folder := os.environ.get("LOOKWALK_SCREENSHOTS"):
            Path(folder, f"three_{time_s:04.1f}.png").write_bytes(picture)
    assert (len(pictures) > 5, errors) == (True, [])
    assert {"host_mesh", "guest_mesh", "front_door_mesh"} < set(found["boxes"])
