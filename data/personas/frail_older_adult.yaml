# A woman over 65, as weak as those at high risk of losing their mobility. She uses no aid.
format_version: 1
based_on: older_adult
sex: {value: female, source: assumption}
height_m: {value: 1.6, source: assumption}
mass_kg: {value: 60, source: assumption}
speed_m_s: {value: 0.7, source: assumption}
width_m: {value: 0.42, source: "assumption: shoulders of 0.26 heights"}
step_m: {value: 0.23, source: assumption}
needs_handrail: {value: true, source: assumption}
knee_nm_per_kg:
  value: 1.35
  source: "Manini 2007: high risk is under 1.01 when moving; at 60°/s one has 75% of isometric (Anderson 2007)"
hip_nm_per_kg: {value: 1.5, source: assumption}
ankle_nm_per_kg: {value: 2.0, source: assumption}
shoulder_nm_per_kg: {value: 0.35, source: assumption}
elbow_nm_per_kg: {value: 0.3, source: assumption}
push_n: {value: 45, source: assumption}
reach_m: {value: [0.38, 1.7], source: assumption}
knee_range_deg: {value: [0, 125], source: assumption}
shoulder_range_deg: {value: [-50, 140], source: assumption}
