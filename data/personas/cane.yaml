# An older adult with a weak left leg and a cane in the right hand, who takes one stair at a time.
format_version: 1
based_on: older_adult
aid: {value: cane, source: assumption}
cane_share: {value: 0.15, source: "assumption, under the 24% of people trained to offload (Youdas 2005)"}
strong_side: {value: right, source: assumption}
weak_leg: {value: 0.65, source: assumption}
stairs: {value: one_at_a_time, source: "Reid 2007: it spares the weak knee"}
speed_m_s: {value: 0.7, source: assumption}
width_m: {value: 0.6, source: assumption}
step_m: {value: 0.23, source: assumption}
needs_handrail: {value: true, source: assumption}
push_n: {value: 80, source: assumption}
reach_m: {value: [0.38, 1.8], source: assumption}
