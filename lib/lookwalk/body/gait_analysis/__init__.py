"""A gait study: from a list of trials to each person's curves, and how far to trust them.

Each layer imports only from those below it:

- `implant_scores`, `model_comparison`: against knee implants, and the capture system's own model.
- `peak_loads`, `stance_errors`: peaks over stance, and one source of loads against another.
- `cycle_tables`, `stance_samples`, `trial_quality`, `trial_files`: the results by gait cycle, by
  stance and by trial.
- `gait_study`: every trial of a list, with what went wrong.
- `trial_analysis`: one trial, from its markers to its loads.
- `activities`, `spatiotemporal`: what kind of gait a stride is, and its lengths and times.
- `strides`, `leg_curves`, `person_means`: gait cycles; angles, moments and powers in the
  conventions of clinical gait analysis; and means in which each person counts once.
"""
