# A second design for the clinic: a lift, and a lighter door to the treatment room.
format_version: 1
lifts:
  lift: {stops: [[2.2, 1.2, 0], [2.2, 1.2, 2.832]], width_m: 0.95}
doors:
  treatment_door: {force_n: 20}
