import pytest

from ifc_files import guid
from lookwalk import InputError


def test_places_are_named_in_four_ways_and_none_is_on_furniture(ifc_house):
    for name in ("001", "Hall", " hall", guid("001"), "001 Hall"):
        assert ifc_house.locate(name) is ifc_house.spaces["001"].point
    assert ifc_house.locate("001")[2] == pytest.approx(0)
    for text in ("1,2,3", "[1, 2, 3]", "1 2 3"):
        assert ifc_house.locate(text).tolist() == [1, 2, 3]
    with pytest.raises(InputError, match="'Büro' could be any of 002, 102"):
        ifc_house.locate("Büro")
    with pytest.raises(InputError, match=r"no place 'Hal'.*Valid choices: 001 Hall\."):
        ifc_house.locate("Hal")
    with pytest.raises(InputError, match="001 Hall, 002 Büro, 101 Landing, 102 Büro"):
        ifc_house.locate("kitchen")
