"""Each foot's ground reaction force (GRF) and centre of pressure (CoP), from the motion alone.

- `force_estimate`: the steps of the estimate, from what the whole body needs to each foot's part.
- `load_sharing`: each foot's share of the vertical force, and when the motion is a level walk.
- `centre_of_pressure`: where on a sole the force can act, and where it does in walking.
- `walking_constants`: the fitted constants.
"""

from lookwalk.body.ground_reaction.force_estimate import MODELS, estimate_ground_force

__all__ = ["MODELS", "estimate_ground_force"]
