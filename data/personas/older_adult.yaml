# A healthy adult over 65, the mean of both sexes.
format_version: 1
based_on: adult
height_m: {value: 1.68, source: assumption}
mass_kg: {value: 72, source: assumption}
speed_m_s: {value: 1.1, source: assumption}
width_m: {value: 0.44, source: "assumption: shoulders of 0.26 heights"}
step_m: {value: 0.25, source: assumption}
age_group: {value: over65, source: Anderson 2007}
knee_nm_per_kg: {value: 2.15, source: "Anderson 2007: 0.1305 g × height"}
hip_nm_per_kg: {value: 2.32, source: "Anderson 2007: 0.141 g × height"}
ankle_nm_per_kg: {value: 2.5, source: assumption}
knee_contact_bw: {value: 7.5, source: assumption}
shoulder_nm_per_kg: {value: 0.55, source: assumption}
elbow_nm_per_kg: {value: 0.45, source: assumption}
push_n: {value: 120, source: assumption}
reach_m: {value: [0.2, 1.9], source: assumption}
knee_range_deg: {value: [0, 135], source: assumption}
shoulder_range_deg: {value: [-60, 160], source: assumption}
