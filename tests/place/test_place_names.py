from ifc_files import guid
from lookwalk.place import describe_place, guid_of, short_name


def test_a_full_name_splits_into_a_name_and_a_guid():
    element = f"Wall [outer] [{guid('Wall')}]"
    assert (short_name(element), guid_of(element)) == ("Wall [outer]", guid("Wall"))
    assert (short_name("Wall [outer]"), guid_of("Wall [outer]")) == ("Wall [outer]", "")


def test_coordinates_are_shown_to_a_centimetre_with_no_negative_zero():
    assert describe_place([1.234, -0.001, 2]) == "(1.23, 0.00, 2.00)"
