# The marker-based laboratory trials of OpenCap. A static trial adds the medial markers.
format_version: 1
centre:
  neck: C7
left:
  asis: L.ASIS
  psis: L.PSIS
  hip: L_HJC
  knee_lateral: L_knee
  knee_medial: L_mknee
  ankle_lateral: L_ankle
  ankle_medial: L_mankle
  heel: L_calc
  toe: L_toe
  thigh_cluster: [L_thigh1, L_thigh2, L_thigh3, L_thigh4, L_thigh5]
  shank_cluster: [L_shank_antsup, L_sh2, L_sh3, L_sh4]
  foot_cluster: [L_5meta]
  shoulder: L_Shoulder
  elbow: [L_elbow_lat, L_elbow_med]
  wrist: [L_wrist_radius, L_wrist_ulna]
right:
  asis: R.ASIS
  psis: R.PSIS
  hip: R_HJC
  knee_lateral: R_knee
  knee_medial: R_mknee
  ankle_lateral: R_ankle
  ankle_medial: R_mankle
  heel: R_calc
  toe: R_toe
  thigh_cluster: [R_thigh1, R_thigh2, R_thigh3, R_thigh4, R_thigh5]
  shank_cluster: [R_shank_antsup, R_sh2, R_sh3, R_sh4]
  foot_cluster: [R_5meta]
  shoulder: R_Shoulder
  elbow: [R_elbow_lat, R_elbow_med]
  wrist: [R_wrist_radius, R_wrist_ulna]
