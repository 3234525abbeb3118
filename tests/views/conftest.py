import pytest

from lookwalk import place, tasks


@pytest.fixture(scope="session")
def short_walk():
    """Two metres along +X, across an empty floor."""
    scene = place.build_scene({"floors": {"floor": {"corners_m": [[-1, -2], [4, 2]]}}})
    return tasks.plan(scene, [{"go_to": [2, 0]}], start=(0, 0), time_step_s=0.04)
