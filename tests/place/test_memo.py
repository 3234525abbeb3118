import pickle
from dataclasses import dataclass, field

import numpy as np

from lookwalk.place.memo import Memo, memoized
from lookwalk.place.navigation import (
    build_grid,
)


@dataclass(frozen=True)
class Owner:
    calls: list = field(default_factory=list)
    memo: Memo = field(default_factory=Memo)


@memoized(most_kept=2, geometry_only=True)
def double(owner, number):
    owner.calls.append(number)
    return 2 * number


@memoized(key=abs)
def square(owner, number):
    owner.calls.append(number)
    return number**2


def test_each_function_keeps_its_own_results_in_each_owner():
    owner, other = Owner(), Owner()
    assert [double(owner, 3), square(owner, 3), double(owner, 3), double(other, 3)] == [6, 9, 6, 6]
    assert (owner.calls, other.calls) == ([3, 3], [3])


def test_a_key_decides_which_calls_are_the_same():
    owner = Owner()
    assert [square(owner, 3), square(owner, -3), square(owner, 4)] == [9, 9, 16]
    assert owner.calls == [3, 4]


def test_the_oldest_result_makes_way():
    owner = Owner()
    for number in (1, 2, 3, 2, 3, 1):
        double(owner, number)
    assert owner.calls == [1, 2, 3, 1]


def test_of_memoized_results_only_those_of_geometry_are_inherited():
    owner, heir = Owner(), Owner()
    double(owner, 1)
    square(owner, 2)
    owner.memo.results_of(print)["key"] = None
    heir.memo.inherit(owner.memo)
    assert [double(heir, 1), square(heir, 2)] == [2, 4]
    assert heir.calls == [2]
    assert "key" in heir.memo.results_of(print)


def test_a_scene_is_pickled_with_its_results(house):
    grid = build_grid(house)
    copy = pickle.loads(pickle.dumps(house))
    (copied_grid,) = copy.memo.results_of(build_grid).values()
    assert build_grid(copy) is copied_grid
    assert np.array_equal(copied_grid.points, grid.points)
