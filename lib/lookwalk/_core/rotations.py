"""Arrays of scalar-last quaternions, with any leading shape."""

import numpy as np

IDENTITY = np.array([0.0, 0.0, 0.0, 1.0])
X, Y, Z = np.eye(3)


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i->...", a, b)


def norm(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: np.ndarray) -> np.ndarray:
    """Vectors of length one. A zero vector stays zero."""
    return vectors / np.maximum(norm(vectors), 1e-300)[..., None]


def multiply(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The rotation b followed by a."""
    (ax, ay, az, aw), (bx, by, bz, bw) = np.moveaxis(a, -1, 0), np.moveaxis(b, -1, 0)
    parts = [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]
    return np.stack(parts, axis=-1)


def invert(rotation: np.ndarray) -> np.ndarray:
    return rotation * [-1, -1, -1, 1]


def rotate(rotation: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """
    >>> rotate(from_rotvec(Z * np.pi / 2), X).round(12).tolist()
    [0.0, 1.0, 0.0]
    """
    (x, y, z, w), (a, b, c) = np.moveaxis(rotation, -1, 0), np.moveaxis(vectors, -1, 0)
    p, q, r = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
    parts = [a + w * p + y * r - z * q, b + w * q + z * p - x * r, c + w * r + x * q - y * p]
    return np.stack(parts, axis=-1)


def from_rotvec(vectors: np.ndarray) -> np.ndarray:
    """From axis times angle, in radians."""
    half = norm(vectors)[..., None] / 2
    return np.concatenate([vectors * np.sinc(half / np.pi) / 2, np.cos(half)], axis=-1)


def to_rotvec(rotation: np.ndarray) -> np.ndarray:
    """Axis times angle, the shorter way round."""
    axis, real = rotation[..., :3], rotation[..., 3]
    half = np.arctan2(norm(axis), np.abs(real))
    return axis * (np.copysign(2, real) / np.sinc(half / np.pi))[..., None]


def from_axis_angle(axis: np.ndarray, angle_rad: np.ndarray | float) -> np.ndarray:
    return from_rotvec(np.asarray(angle_rad)[..., None] * axis)


def slerp(start: np.ndarray, end: np.ndarray, share: np.ndarray | float) -> np.ndarray:
    turn = to_rotvec(multiply(end, invert(start)))
    return multiply(from_rotvec(turn * np.asarray(share)[..., None]), start)


def shortest_arc(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The least rotation that turns one direction into another."""
    start, end = np.broadcast_arrays(unit(start), unit(end))
    axis, real = np.cross(start, end), 1 + dot(start, end)[..., None]
    # Between opposites, half a turn about any perpendicular is as short as another.
    perpendicular = np.cross(start, np.eye(3)[np.abs(start).argmin(axis=-1)])
    return unit(np.concatenate([np.where(real < 1e-14, perpendicular, axis), real], axis=-1))


def from_matrix(matrices: np.ndarray) -> np.ndarray:
    from scipy.spatial.transform import Rotation

    flat = Rotation.from_matrix(matrices.reshape(-1, 3, 3)).as_quat()
    return flat.reshape(*matrices.shape[:-2], 4)


def from_axes(*, left: np.ndarray, up: np.ndarray) -> np.ndarray:
    """The frame whose Z is exactly `up`, and whose Y is as near to `left` as that allows."""
    up, left = np.broadcast_arrays(unit(up), left)
    forward = unit(np.cross(left, up))
    return from_matrix(np.stack([forward, np.cross(up, forward), up], axis=-1))


def without_sign_flips(rotation: np.ndarray) -> np.ndarray:
    """The same rotations, with no flip of sign along the first axis."""
    flips = np.where(dot(rotation[1:], rotation[:-1]) < 0, -1.0, 1.0).cumprod(axis=0)
    return np.concatenate([rotation[:1], rotation[1:] * flips[..., None]])


def heading(rotation: np.ndarray) -> np.ndarray:
    """The yaw in radians, taken from the frame's left, which stays level when it bends forward."""
    left = rotate(rotation, Y)
    return np.arctan2(-left[..., 0], left[..., 1])


def angle_between(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.arctan2(norm(np.cross(a, b)), dot(a, b))
