import gaze_crowd


def test_a_crowd_moves_as_a_plain_loop_over_its_agents_does():
    rig, bases, frames = gaze_crowd.scene(12, 400)
    for count in (4, 14, 400):
        look, _ = gaze_crowd.run_library(rig, bases, frames[:count])
        plain, _ = gaze_crowd.run_plain(rig, bases, frames[:count])
        assert gaze_crowd.largest_difference(look, plain) < 1e-5
