import numpy as np
import pytest

from lookwalk._core.signals import zero_phase_lowpass


def test_the_filter_halves_a_wave_at_its_cut_off_without_lag():
    wave = np.sin(2 * np.pi * 6 * np.arange(1000) / 100)
    assert zero_phase_lowpass(wave, 100, 6)[200:800] == pytest.approx(wave[200:800] / 2, abs=1e-6)


def test_the_filter_keeps_a_falling_bodys_acceleration_to_both_ends():
    height = -4.9 * (np.arange(80) / 100) ** 2
    assert np.diff(zero_phase_lowpass(height, 100, 6), 2) * 1e4 == pytest.approx(-9.8, rel=0.03)
