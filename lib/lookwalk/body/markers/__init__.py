"""From a trial's markers to a skeleton and its motion.

In the order in which a trial passes through them:

- `marker_sets`: which of a file's labels stand for which anatomical landmark.
- `recognition`: makes such a set from the words in the labels and the places of the markers.
- `trajectories`, `rigid_clusters`: the markers as arrays, and rigid fits to them.
- `stray_markers`, `label_checks`, `gap_filling`, `shifted_clusters`: cleaning.
- `joint_centres`, `foot_levelling`, `upper_body`: joint centres and segment axes.
- `body_tracking`: runs the cleaning and those three.
- `segment_placement`: the skeleton's segments on the tracked joints.
- `marker_residuals`: how well that pose fits the markers.
- `body_fitting`: `fit_body`, which also settles the mass and the height.

This package uses `force_plates` to weigh a person, and knows nothing of motion files.
"""
