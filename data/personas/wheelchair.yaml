# An adult who pushes a manual wheelchair, and does not hop kerbs.
format_version: 1
based_on: adult
aid: {value: wheelchair, source: assumption}
chair_kg: {value: 14, source: assumption}
rolling_resistance: {value: 0.012, source: "assumption: a hard floor"}
speed_m_s: {value: 1.0, source: assumption}
width_m: {value: 0.7, source: "assumption: with the hands on the rims"}
turning_m: {value: 1.5, source: "assumption, just within the 1525 mm of ADA 304"}
step_m: {value: 0.025, source: assumption}
slope_deg: {value: 7.2, source: "assumption: a little over 1:8, beyond which the chair may tip"}
rim_n: {value: 200, source: assumption}
push_n: {value: 60, source: "assumption: beyond it, the chair rolls away"}
reach_m: {value: [0.38, 1.22], source: ADA 308}
