# A foyer of our own, with steps and a ramp, a tall counter, five signs and two people.
format_version: 1
floors:
  street: {corners_m: [[-9, 0], [-1.2, 6]], level_m: -0.45}
  porch: {corners_m: [[-1.78, 0], [0, 6]]}
  hall: {corners_m: [[0, 0], [11, 6]]}
walls:
  outer_wall: {path_m: [[0, 0], [11, 0], [11, 6], [0, 6], [0, 0]], height_m: 2.8}
  counter: {path_m: [[3.2, 4.6], [7.2, 4.6]], height_m: 1.25, thickness_m: 0.4}
  screen: {path_m: [[3.6, 0.9], [7, 0.9], [7, 0]], height_m: 2.2}
doors:
  front_door: {at_m: [0, 2.6], opens_to_deg: 0, width_m: 1.0, force_n: 22}
stairs:
  front_steps:
    {start_m: [-2.4, 2.2, -0.45], risers: 3, riser_m: 0.15, tread_m: 0.3, width_m: 2, landing_m: 0, handrails: both}
ramps:
  ramp: {start_m: [-7.18, 4.6, -0.45], length_m: 5.4, rise_m: 0.45, landing_m: 0, handrails: both}
signs:
  welcome: {at_m: [-0.06, 3.8, 1.5], facing_deg: 180, letter_height_m: 0.06}
  lifts: {at_m: [10.94, 3, 2.3], facing_deg: 180, letter_height_m: 0.1}
  opening_hours: {at_m: [6.5, 5.94, 1.1], facing_deg: 270, letter_height_m: 0.05}
  notice: {at_m: [6.6, 0.96, 1.5], facing_deg: 90, letter_height_m: 0.02}
  toilets: {at_m: [6.2, 0.06, 1.5], facing_deg: 90, letter_height_m: 0.05}
people:
  host: {at_m: [9.6, 2.2], facing_deg: 165, height_m: 1.66}
  guest: {at_m: [9.2, 3.5], facing_deg: 260, height_m: 1.8}
waypoints:
  entrance: [-8.2, 3.2, -0.45]
