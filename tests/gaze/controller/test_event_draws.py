from gazing import RIG, scene, towards
from lookwalk import gaze


def test_an_agent_does_not_depend_on_the_size_of_its_crowd():
    shown = scene([(0, towards(20))], 10, 20)
    few, many = (gaze.simulate_gaze(RIG, shown.expand_dims(agent=n), seed=3) for n in (2, 7))
    assert few.equals(many.isel(agent=[0, 1]))
    assert not many["lid"][:, 0].equals(many["lid"][:, 1])
