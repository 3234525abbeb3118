"""Read motion-capture files into trials.

A file is read in two stages, and only the first depends on its format:

1. A reader turns the file into a `Capture` (see `capture`): labelled points and any force plates,
   in the file's own axes and units. `c3d` and `opensim` (TRC, MOT and STO) are such readers, and
   `motion_formats` chooses between them.
2. `trial_assembly` turns a `Capture` into a trial. It finds the marker set (`marker_matching`),
   works out the unit and the axes (`lab_axes`), and brings the plates into them (`plate_axes`).

Beside these, `trial_lists` reads lists of trials, `plug_in_gait` the outputs of that model, and
`knee_implants` and `normal_gait` three public data sets.

To add a format of marker files, say XYZ:

1. Write `xyz.py` in this folder, with `read_xyz(path) -> Capture`. Convert no axes or units, and
   rename no labels. Pass the points through `blank_gaps`. Raise `InputError`, naming the file
   and the cause, for a damaged one. For text, use the helpers of `lookwalk._io`.
2. In `motion_formats`, add its suffix to `MARKER_SUFFIXES`, and a branch to `read_capture` that
   recognises its first bytes.
3. Add a writer to `tests/motion_files.py`, and test that the synthetic squats give their true
   moments from such a file. Name the format in `docs/trials.md`.

`read_trial`, lists of trials, `lookwalk inspect` and notebook 08 then take it. A format of force
files is added likewise: its reader returns `PlateSignals`, and `read_plates` chooses it. Other
marker labels need no code: see `docs/markers.md`.
"""
