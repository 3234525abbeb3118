from xml.etree import ElementTree

from lookwalk import gaze, tasks, views


def test_torso_and_head_turn_anticlockwise_to_a_target_on_the_left(last_explorer):
    views.explore_gaze(gaze.build_rig(tasks.Person().skeleton()))
    controls, _, picture = last_explorer()
    assert controls["azimuth_deg"].value == 100

    top_view = ElementTree.fromstring(bytes(picture.value)).find("{*}g")
    animations = top_view.findall("{*}g/{*}animateTransform")
    torso_deg, head_deg = (float(turn.get("values").split(";")[-1]) for turn in animations)
    assert -100 < head_deg < torso_deg < 0
