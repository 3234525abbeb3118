"""What is drawn in 3D: stick figures, the mannequin, and the meshes of a scene."""
