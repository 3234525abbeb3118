import numpy as np

from lookwalk import head
from lookwalk.head.cohort import continuous_segments


def test_segments_start_with_each_recording_and_after_each_gap():
    time_s = np.arange(20) / 10
    with_gap = head.make_recording("P1", "a", "1", np.r_[time_s, time_s[:5] + 9], np.zeros(25))
    without = head.make_recording("P2", "a", "1", time_s, np.zeros(20))
    segments = continuous_segments(head.resample([with_gap, without]))
    assert segments.start.tolist() == [0, 20, 25]
    assert segments.length.tolist() == [20, 5, 20]
    assert segments.recording.tolist() == [0, 0, 1]
