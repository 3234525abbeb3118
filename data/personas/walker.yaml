# A frail older adult behind a wheeled walker, which takes no stairs.
format_version: 1
based_on: frail_older_adult
aid: {value: walker, source: assumption}
walker_share: {value: 0.25, source: "assumption, under the 36% of people trained to offload (Youdas 2005)"}
speed_m_s: {value: 0.6, source: assumption}
width_m: {value: 0.62, source: assumption}
turning_m: {value: 1.0, source: assumption}
step_m: {value: 0.03, source: assumption}
slope_deg: {value: 7.2, source: "assumption: a little over 1:8"}
needs_handrail: {value: false, source: "assumption: both hands are on the frame"}
