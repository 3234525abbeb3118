"""Make a marker set for a laboratory's own labels.

- `label_words`: what each label may mean, by the vocabulary that laboratories share.
- `leg_geometry`: where each marker lies on the body, in any axes and unit.
- `joint_markers`: which of the markers at a joint is lateral, medial or the centre.
- `landmark_choice`: `recognise_landmarks`, which keeps the meanings that the geometry confirms.
"""
