import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from lookwalk._core import rotations
from lookwalk._core.signals import zero_phase_lowpass

A, B = Rotation.random(50, rng=1), Rotation.random(50, rng=2)
VECTORS = np.random.default_rng(3).normal(size=(50, 3))


def same(quaternions, expected):
    return (Rotation.from_quat(quaternions) * expected.inv()).magnitude().max() < 1e-12


def test_the_algebra_is_scipys():
    a, b = A.as_quat(), B.as_quat()
    assert same(rotations.multiply(a, rotations.invert(b)), A * B.inv())
    assert same(rotations.from_rotvec(VECTORS), Rotation.from_rotvec(VECTORS))
    assert same(
        rotations.slerp(a[0], b[0], 0.3), Slerp([0, 1], Rotation.concatenate([A[0], B[0]]))(0.3)
    )
    assert rotations.rotate(a, VECTORS) == pytest.approx(A.apply(VECTORS))
    assert rotations.to_rotvec(a) == pytest.approx(A.as_rotvec())
    assert rotations.to_rotvec(-a) == pytest.approx(A.as_rotvec())


@pytest.mark.parametrize("end", [A.apply(VECTORS), VECTORS, -VECTORS])
def test_between_turns_one_direction_into_another_even_its_opposite(end):
    assert rotations.rotate(rotations.shortest_arc(VECTORS, end), VECTORS) == pytest.approx(end)


def test_the_filter_halves_a_wave_at_its_cut_off_without_lag():
    wave = np.sin(2 * np.pi * 6 * np.arange(1000) / 100)
    assert zero_phase_lowpass(wave, 100, 6)[200:800] == pytest.approx(wave[200:800] / 2, abs=1e-6)


def test_the_filter_keeps_a_falling_bodys_acceleration_to_both_ends():
    height = -4.9 * (np.arange(80) / 100) ** 2
    assert np.diff(zero_phase_lowpass(height, 100, 6), 2) * 1e4 == pytest.approx(-9.8, rel=0.03)
