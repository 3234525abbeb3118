# The set of OpenSim's gait2354 and gait2392 examples. Knees and ankles need a static trial.
format_version: 1
centre:
  sacrum: V.Sacral
  head: [L.Temple, R.Temple, Top.Head]
left:
  asis: L.ASIS
  knee_lateral: L.Knee.Lat
  knee_medial: L.Knee.Med
  ankle_lateral: L.Ankle.Lat
  ankle_medial: L.Ankle.Med
  heel: L.Heel
  toe: [L.Toe.Lat, L.Toe.Med]
  thigh_cluster: [L.Thigh.Upper, L.Thigh.Front, L.Thigh.Rear]
  shank_cluster: [L.Shank.Upper, L.Shank.Front, L.Shank.Rear]
  foot_cluster: [L.Midfoot.Sup, L.Midfoot.Lat, L.Toe.Tip]
  shoulder: L.Acromium
  elbow: L.Elbow
  wrist: [L.Wrist.Med, L.Wrist.Lat]
right:
  asis: R.ASIS
  knee_lateral: R.Knee.Lat
  knee_medial: R.Knee.Med
  ankle_lateral: R.Ankle.Lat
  ankle_medial: R.Ankle.Med
  heel: R.Heel
  toe: [R.Toe.Lat, R.Toe.Med]
  thigh_cluster: [R.Thigh.Upper, R.Thigh.Front, R.Thigh.Rear]
  shank_cluster: [R.Shank.Upper, R.Shank.Front, R.Shank.Rear]
  foot_cluster: [R.Midfoot.Sup, R.Midfoot.Lat, R.Toe.Tip]
  shoulder: R.Acromium
  elbow: R.Elbow
  wrist: [R.Wrist.Med, R.Wrist.Lat]
