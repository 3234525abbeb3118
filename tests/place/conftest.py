import pytest

from ifc_files import write_house
from lookwalk import place


@pytest.fixture(scope="session")
def house():
    """The scene that ships as house.yaml."""
    return place.load_scene("house")


@pytest.fixture(scope="session")
def ifc_file(tmp_path_factory):
    return write_house(tmp_path_factory.mktemp("ifc") / "house.ifc")


@pytest.fixture(scope="session")
def ifc_house(ifc_file):
    return place.load_scene(ifc_file)
