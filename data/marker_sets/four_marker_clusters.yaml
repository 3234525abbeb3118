# Anatomical markers on both sides of each joint, with a cluster of four on each thigh and shank.
format_version: 1
left:
  asis: LASIS
  psis: LPSIS
  knee_lateral: LKL
  knee_medial: LKM
  ankle_lateral: LAL
  ankle_medial: LAM
  heel: LH
  toe: [LFM, LFL]
  thigh_cluster: [LT1, LT2, LT3, LT4]
  shank_cluster: [LS1, LS2, LS3, LS4]
right:
  asis: RASIS
  psis: RPSIS
  knee_lateral: RKL
  knee_medial: RKM
  ankle_lateral: RAL
  ankle_medial: RAM
  heel: RH
  toe: [RFM, RFL]
  thigh_cluster: [RT1, RT2, RT3, RT4]
  shank_cluster: [RS1, RS2, RS3, RS4]
