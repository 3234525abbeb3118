# A hall and a room behind a door, with a winding stair to a gallery and a ramp to a terrace.
format_version: 1
floors:
  ground: {corners_m: [[0, 0], [12, 7]]}
  gallery: {corners_m: [[6.6, 4.4], [12, 7]], level_m: 2.72}
walls:
  partition: {path_m: [[4, 0], [4, 7]]}
  counter: {path_m: [[7, 0.4], [9, 0.4]], height_m: 0.9, thickness_m: 0.6}
doors:
  hall_door: {at_m: [4, 2], opens_to_deg: 0, width_m: 0.9, hinge: left, force_n: 30}
stairs:
  main_stair:
    {start_m: [7.6, 1.9], risers: 16, riser_m: 0.17, tread_m: 0.28, width_m: 1.0, turn_deg: 90, winders: [9, 12]}
ramps:
  terrace_ramp: {start_m: [1, 3], heading_deg: 90, length_m: 2.4, rise_m: 0.2}
waypoints:
  entrance: [1, 1.5]
  room: [6, 5]
  gallery: [8, 6, 2.72]
  light_switch: [4.06, 3.2, 1.1]
  shelf: [4.2, 5.5, 1.6]
