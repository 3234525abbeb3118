import xarray as xr
from matplotlib.figure import Figure

from lookwalk import views


def test_curves_are_grouped_and_coloured_by_joint_and_quantity():
    joints = ["left_knee", "left_hip", "left_hand", "right_knee"]
    quantities = ["extension torque", "extension torque", "reach", "extension torque"]
    demand = xr.Dataset(
        {"ratio": (("time", "load"), [[0.1, 0.2, 0.0, 0.5], [0.9, 0.3, 1.2, 0.4]])},
        {"time": [0.0, 1.0], "joint": ("load", joints), "quantity": ("load", quantities)},
    )
    ax = Figure().subplots()
    views.draw_demand(ax, demand)
    hip, knee, hand = ax.lines[:3]
    assert (hip.get_label(), hip.get_color()) == ("hip extension torque", "#009E73")
    assert (knee.get_label(), knee.get_color()) == ("knee extension torque", "#0072B2")
    assert knee.get_ydata().tolist() == [0.5, 0.9]
    assert hand.get_label() == "hand reach"
