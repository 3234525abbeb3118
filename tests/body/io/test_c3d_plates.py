import ezc3d
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from lookwalk import InputWarning
from lookwalk.body.io.c3d_plates import Analogs, resolve_plates
from lookwalk.body.io.motion_formats import read_capture, read_plates
from motion_files import write_c3d

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")

# A footfall on a plate of 400 by 600 mm, in the plate's own axes, whose z points down.
PROGRESS = np.linspace(0, 1, 301)[:, None]
FORCE = [40, -120, -600] + PROGRESS * [-30, 240, -150]
COP = [0.05, -0.1, 0] + PROGRESS * [0.03, 0.22, 0]
FREE_MOMENT = (1 + 3 * PROGRESS) * [0, 0, 1]
CORNERS = np.array([[0.2, 0.3, 0], [-0.2, 0.3, 0], [-0.2, -0.3, 0], [0.2, -0.3, 0]])
CENTRE = np.array([1.2, 0.4, 0])
FACE_UP = Rotation.from_euler("xz", [180, 30], degrees=True)
ORIGIN = np.array([0.004, -0.003, -0.04])
A, B, DEPTH = 0.12, 0.2, 0.045


def wrench(origin=ORIGIN):
    """AMTI's six channels, in N and N m."""
    return np.hstack([FORCE, np.cross(COP + origin, FORCE) + FREE_MOMENT])


def kistler_channels():
    """Eight channels that give the footfall by the equations of Kistler's manual."""
    equations = [
        [1, 1, 0, 0, 0, 0, 0, 0],
        [0, 0, 1, 1, 0, 0, 0, 0],
        [0, 0, 0, 0, 1, 1, 1, 1],
        [0, 0, 0, 0, B, B, -B, -B],
        [0, 0, 0, 0, -A, A, A, -A],
        [-B, B, A, -A, 0, 0, 0, 0],
    ]
    return wrench([0, 0, -DEPTH]) @ np.linalg.pinv(equations).T


def parameters(kind, values, origin=ORIGIN, per_metre=1000, turn=FACE_UP, **others):
    return {
        "USED": np.array([1]),
        "TYPE": np.array([kind]),
        "CORNERS": per_metre * (turn.apply(CORNERS) + CENTRE).T[..., None],
        "ORIGIN": per_metre * np.array(origin)[:, None],
        "CHANNEL": 1 + np.arange(values.shape[1])[:, None],
    } | others


def resolve(group, values, units=(), point_unit="mm"):
    return resolve_plates(group, Analogs(PROGRESS[:, 0], values, list(units)), point_unit, "a.c3d")


def assert_footfall(plates, turn=FACE_UP):
    assert plates.force[:, 0] == pytest.approx(turn.apply(FORCE), abs=1e-3)
    assert plates.point[:, 0] == pytest.approx(turn.apply(COP) + CENTRE, abs=1e-6)
    assert plates.torque[:, 0] == pytest.approx(turn.apply(FREE_MOMENT), abs=1e-4)


@pytest.mark.parametrize(
    ("point_unit", "per_metre"), [("mm", 1000), ("cm", 100), ("mete", 1), ("", 1000), ("mm", 1)]
)
@pytest.mark.parametrize(
    ("force_unit", "per_n", "moment_unit", "per_nm"),
    [
        ("N", 1, "Nmm", 1000),
        ("N", 1, "Nm", 1),
        ("Newtons", 1, "N·m", 1),
        ("nt", 1, "ntmm", 1000),
        ("N", 1, "N.cm", 100),
        ("kN", 0.001, "kN*m", 0.001),
        ("lbs", 1 / 4.4482216, "in-lbs", 1 / 4.4482216 / 0.0254),
        ("V", 1, "V", None),
        ("", 1, "", None),
        # Units that the numbers belie.
        ("N", 1, "Nmm", 1),
        ("N", 1, "Nm", 1000),
    ],
)
def test_every_unit_gives_the_same_footfall(
    point_unit, per_metre, force_unit, per_n, moment_unit, per_nm
):
    values = wrench() * np.repeat([per_n, per_nm or per_metre], 3)
    group = parameters(2, values, per_metre=per_metre)
    assert_footfall(resolve(group, values, [force_unit] * 3 + [moment_unit] * 3, point_unit))


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.tuples(*[st.floats(-180, 180)] * 3), st.sampled_from([1, -1]))
def test_a_plate_may_lie_any_way_and_its_origin_point_either_way(angles_deg, sign):
    turn, values = Rotation.from_euler("xyz", angles_deg, degrees=True), wrench()
    group = parameters(2, values, sign * ORIGIN, per_metre=1, turn=turn)
    assert_footfall(resolve(group, values, point_unit="m"), turn)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_treadmills_origin_in_the_surface_takes_the_sign_that_keeps_loads_on_it(sign):
    corner = np.array([0.2, 0.3, 0])
    values = wrench(corner)
    assert_footfall(resolve(parameters(2, values, sign * corner), values, ["N"] * 3 + ["Nm"] * 3))


@pytest.mark.parametrize("signs", [(1, 1, -1), (1, 1, 1), (-1, -1, 1), (-1, -1, -1)])
def test_the_signs_of_a_type_3_origin_do_not_matter(signs):
    values = kistler_channels()
    assert_footfall(resolve(parameters(3, values, np.multiply(signs, [A, B, DEPTH])), values))


@pytest.mark.parametrize(
    ("units", "per_metre", "per_nm"),
    [(["mm", "mm", "Nmm"], 1000, 1000), (["m", "m", "Nm"], 1, 1), (["N"] * 3, 1000, 1)],
)
def test_type_1_stores_the_centre_of_pressure(units, per_metre, per_nm):
    values = np.hstack([FORCE, per_metre * COP[:, :2], per_nm * FREE_MOMENT[:, 2:]])
    assert_footfall(resolve(parameters(1, values), values, ["N"] * 3 + units))


@pytest.mark.parametrize("kind", [4, 5, 6, 7])
def test_a_calibration_matrix_turns_volts_into_loads(kind):
    x12, x34, y14, y23, *z = kistler_channels().T
    by_sensor = [x12 + 5, y14, z[0], -5 + 0 * x12, y23, z[1], x34, 0 * y23, z[2], 0 * x34, 0 * y14]
    moments_nmm = wrench() * np.repeat([1, 1000], 3)
    calibrated = {6: np.transpose([*by_sensor, z[3]]), 7: kistler_channels()}.get(kind, moments_nmm)
    shape = (calibrated.shape[1], 8 if kind == 5 else calibrated.shape[1])
    matrix = 100 * np.eye(*shape) + np.random.default_rng(0).normal(0, 5, shape)
    volts = calibrated @ np.linalg.pinv(matrix).T
    origin = ORIGIN if kind < 6 else [A, B, -DEPTH]
    group = parameters(kind, volts, origin, CAL_MATRIX=matrix[..., None])
    assert_footfall(resolve(group, volts, ["V"] * 12))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"TYPE": np.array([21])}, "its type is 21"),
        ({"TYPE": np.array([5])}, "CAL_MATRIX of 6 by 8"),
        ({"ORIGIN": np.zeros((3, 1))}, "where its sensors are"),
        ({"CHANNEL": np.arange(3, 11)[:, None]}, "channels that the file lacks"),
        ({"CORNERS": np.zeros((3, 4, 1))}, "does not outline a plate"),
        ({"CORNERS": 1000 * CORNERS[[0, 2, 1, 3]].T}, "does not outline a plate"),
        ({"CORNERS": np.array([])}, "is missing"),
    ],
)
def test_a_plate_that_is_not_described_is_left_out_with_the_cause(changes, cause):
    values = kistler_channels()
    with pytest.warns(InputWarning, match=f"plate 1 is left out, since .*{cause}"):
        assert resolve(parameters(3, values, [A, B, DEPTH]) | changes, values) is None


def test_units_are_read_from_the_file(tmp_path):
    group = parameters(2, wrench())
    path = write_c3d(tmp_path / "a.c3d", plates=(group, wrench(), ["N"] * 3 + ["Nm"] * 3))
    assert_footfall(read_capture(path).plates)
    assert_footfall(read_plates(path))


def test_channels_with_no_stated_rate_are_not_read_as_markers(tmp_path):
    group = parameters(2, wrench())
    path = write_c3d(tmp_path / "a.c3d", plates=(group, wrench(), ["N"] * 3 + ["Nm"] * 3))
    whole = read_capture(path)
    before, _, after = path.read_bytes().partition(b"ANALOG")
    path.write_bytes(before + b"ANALOG" + after.replace(b"RATE", b"XXXX", 1))
    assert read_capture(path).points == pytest.approx(whole.points)
    assert_footfall(read_capture(path).plates)


@pytest.mark.parametrize("name", ["FP_Type3.c3d", "dec_int.c3d"])
def test_real_plates_agree_with_ezc3ds_own_computation(public_data, name):
    path = public_data("c3d_formats") / name
    ours = read_capture(path).plates
    theirs = ezc3d.c3d(str(path), extract_forceplat_data=True)["data"]["platform"][0]
    is_loaded = abs(theirs["force"][2]) > 100
    assert is_loaded.any()
    assert ours.force[:, 0] == pytest.approx(theirs["force"].T, abs=1)
    cop_m = theirs["center_of_pressure"].T[is_loaded] / 1000
    assert ours.point[is_loaded, 0] == pytest.approx(cop_m, abs=1e-4)


@pytest.mark.parametrize("name", ["TYPE", "CHANNEL", "CORNERS", "ORIGIN"])
def test_a_parameter_may_have_a_spare_index(name):
    group = parameters(2, wrench())
    assert_footfall(resolve(group | {name: np.array(group[name])[..., None]}, wrench()))
