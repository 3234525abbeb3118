import pytest

from lookwalk import InputError, place, tasks


@pytest.mark.parametrize(
    ("people", "signs", "walks", "cause"),
    [
        (101, 0, 1, "101 people"),
        (0, 201, 1, "201 signs"),
        (99, 0, 1, "frames of all its people"),
        (0, 1, 2000, "frames of all its walks"),
        (0, 100, 500, "lines of sight"),
    ],
)
def test_a_visit_that_would_not_fit_in_memory(people, signs, walks, cause):
    sign = {"at_m": [3, 1, 1.6], "facing_deg": 180, "letter_height_m": 0.1}
    sections = {
        "floors": {"hall": {"corners_m": [[0, 0], [4, 3]]}},
        "people": {f"p{n}": {"at_m": [2, 2], "facing_deg": 0} for n in range(people)},
        "signs": {f"s{n}": sign for n in range(signs)},
    }
    plan = tasks.plan(place.build_scene(sections), [{"wait": 31}], start=[1, 1])
    with pytest.raises(InputError, match=f"{cause}.*over the limit"):
        tasks.watch_signs(plan, {}, walks=walks)
    if walks == 1:
        with pytest.raises(InputError, match=cause):
            tasks.look_around(plan, {})
