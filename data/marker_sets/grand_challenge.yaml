# The Grand Challenge Competition to Predict In Vivo Knee Loads. Knees and ankles need a
# static trial.
format_version: 1
centre:
  sacrum: Sacral
  neck: Neck
left:
  asis: LAsis
  psis: LPsis
  knee_lateral: LKneeLateral
  knee_medial: LKneeMedial
  ankle_lateral: LAnkleLateral
  ankle_medial: LAnkleMedial
  heel: LHeel
  toe: LToe
  thigh_cluster: [LThighSuperior, LThighInferior, LThighLateral]
  shank_cluster: [LShankSuperior, LShankInferior, LShankLateral]
  foot_cluster: [LHindfoot, LMidfootLateral, LMidfootSuperior]
  shoulder: LShoulder
  elbow: LElbow
  wrist: [LRadius, LUlna]
right:
  asis: RAsis
  psis: RPsis
  knee_lateral: RKneeLateral
  knee_medial: RKneeMedial
  ankle_lateral: RAnkleLateral
  ankle_medial: RAnkleMedial
  heel: RHeel
  toe: RToe
  thigh_cluster: [RThighSuperior, RThighInferior, RThighLateral]
  shank_cluster: [RShankSuperior, RShankInferior, RShankLateral]
  foot_cluster: [RHindfoot, RMidfootLateral, RMidfootSuperior]
  shoulder: RShoulder
  elbow: RElbow
  wrist: [RRadius, RUlna]
