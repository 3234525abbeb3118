# The 2010 ADA Standards for Accessible Design (US Access Board). Copy this file for another code.
format_version: 1
riser_min_m: {at_least: 0.1, clause: ADA 504.2}
riser_max_m: {at_most: 0.18, clause: ADA 504.2}
riser_spread_m: {at_most: 0.01, clause: "ADA 504.2 says uniform; 10 mm is our tolerance"}
tread_m: {at_least: 0.28, clause: ADA 504.2}
stair_handrails: {at_least: 2, clause: ADA 505.2}
handrail_m: {at_least: 0.865, at_most: 0.965, clause: ADA 505.4}
ramp_slope: {at_most: 0.0833, clause: ADA 405.2}
ramp_rise_m: {at_most: 0.76, clause: ADA 405.6}
ramp_width_m: {at_least: 0.915, clause: ADA 405.5}
ramp_handrails: {at_least: 2, clause: ADA 405.8}
door_width_m: {at_least: 0.815, clause: ADA 404.2.3}
door_force_n: {at_most: 22.2, clause: ADA 404.2.9}
door_revolves: {at_most: 0, clause: ADA 404.2.1}
lift_width_m: {at_least: 0.915, clause: ADA 407.4.1}
turning_circle_m: {at_least: 1.525, clause: ADA 304.3.1}
route_width_m: {at_least: 0.915, clause: ADA 403.5.1}
level_change_m: {at_most: 0.0064, clause: ADA 303.2}
