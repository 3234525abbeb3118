"""The coordinate frames that head trackers write in, and how each maps onto ours.

Ours is right-handed: x forward, y left and z up. So positive yaw is to the left, positive pitch is
downwards, and positive roll is towards the right shoulder.

ENU and NED are as in Xsens's "MTi Family Reference Manual". Unity's Euler angles turn about z,
then x, then y, by its scripting reference. OpenXR has no Euler angles, so those of a log in its
frame are taken to be in that order too. Unreal's are those of its ``FRotator``.
"""

from typing import NamedTuple

import numpy as np

X, Y, Z = np.eye(3)


class Frame(NamedTuple):
    """A tracker's coordinate frame.

    Attributes
    ----------
    forward, left, up
        These directions in the tracker's axes; each of shape (3,).
    euler_signs
        What turns its yaw, pitch and roll into ours. All of these frames apply them in that order.
    """

    forward: np.ndarray
    left: np.ndarray
    up: np.ndarray
    euler_signs: tuple[int, int, int]

    @property
    def is_y_up(self) -> bool:
        """Whether yaw is about y, pitch about x and roll about z."""
        return bool(self.up[1])

    @property
    def handedness(self) -> int:
        """1 if the frame is right-handed, and -1 if it is left-handed."""
        return round(float(np.cross(self.forward, self.left) @ self.up))

    def convert_vectors(self, vectors: np.ndarray) -> np.ndarray:
        """Express vectors, such as accelerations, in our frame.

        Parameters
        ----------
        vectors
            In the tracker's axes; shape (rows, 3).

        Returns
        -------
        numpy.ndarray
            Their forward, left and upward components; shape (rows, 3).
        """
        return vectors @ np.column_stack([self.forward, self.left, self.up])

    def convert_quaternions(self, quaternions: np.ndarray) -> np.ndarray:
        """Express rotations in our frame. A mirror reverses the sense of a rotation's axis.

        Parameters
        ----------
        quaternions
            In the tracker's axes, scalar last; shape (rows, 4).

        Returns
        -------
        numpy.ndarray
            The same rotations, scalar last; shape (rows, 4).
        """
        axes = self.handedness * self.convert_vectors(quaternions[:, :3])
        return np.column_stack([axes, quaternions[:, 3]])


# The choices of `imu_frame`. Where north lies does not matter, so ENU also stands for NWU.
FRAMES = {
    "enu": Frame(forward=X, left=Y, up=Z, euler_signs=(1, 1, 1)),
    "ned": Frame(forward=X, left=-Y, up=-Z, euler_signs=(-1, -1, 1)),
    "openxr": Frame(forward=-Z, left=-X, up=Y, euler_signs=(1, -1, -1)),
    "unity": Frame(forward=Z, left=-X, up=Y, euler_signs=(-1, 1, -1)),
    # A rotator's pitch and roll go against the handedness of Unreal's own quaternions.
    "unreal": Frame(forward=X, left=-Y, up=Z, euler_signs=(-1, -1, 1)),
}
# A face that looks at a camera whose x is to the right, y downwards and z away, as in OpenFace.
CAMERA_FRAME = Frame(forward=-Z, left=X, up=-Y, euler_signs=(-1, 1, -1))
