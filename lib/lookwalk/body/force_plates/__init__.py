"""Force plates: from their signals to each foot's measured ground reaction force.

In the order in which a trial passes through them:

- `plate_signals`: the record of what the plates measured.
- `plate_repair`: zero offsets and dropouts, dealt with as a file is read.
- `plate_contacts`: each unbroken load on a plate, and the foot that made it.
- `stance_problems`: whether those loads cover a stance phase, whole and clean.
- `foot_forces`: the loads, summed by foot and filtered.
- `plate_checks`: whether the forces can belong to the motion.
- `cop_checks`: whether each stance's centre of pressure can.
- `body_weight`: the weight that the plates carry.
- `body_mass`: the body's own mass, apart from a load.
- `plate_assignment`: `assign_plates`, which runs all of that.

Nothing here knows of files or markers.
"""
