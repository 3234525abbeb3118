# Vicon Plug-in-Gait. The model's joint centres and axes are used where the file has them,
# and so are extra markers on the pelvis, thighs, shanks and feet.
format_version: 1
centre:
  sacrum: SACR
  neck: C7
  head: [LFHD, RFHD, LBHD, RBHD]
  pelvis_cluster: [Pelvis1, Pelvis2, Pelvis3]
left:
  asis: LASI
  psis: LPSI
  hip: LFEP
  knee: LFEO
  ankle: LTIO
  thigh_axis: [LFEO, LFEL]
  shank_axis: [LTIO, LTIL]
  foot_axis: [LFOO, LFOL]
  knee_lateral: LKNE
  knee_medial: LKNM
  ankle_lateral: LANK
  ankle_medial: LMED
  heel: LHEE
  toe: LTOE
  thigh_cluster: [LTHI, LTHI2, LTHI3]
  shank_cluster: [LTIB, LTIB2, LTIB3]
  foot_cluster: [LLatFoot]
  shoulder: LSHO
  elbow: LELB
  wrist: [LWRA, LWRB]
right:
  asis: RASI
  psis: RPSI
  hip: RFEP
  knee: RFEO
  ankle: RTIO
  thigh_axis: [RFEO, RFEL]
  shank_axis: [RTIO, RTIL]
  foot_axis: [RFOO, RFOL]
  knee_lateral: RKNE
  knee_medial: RKNM
  ankle_lateral: RANK
  ankle_medial: RMED
  heel: RHEE
  toe: RTOE
  thigh_cluster: [RTHI, RTHI2, RTHI3]
  shank_cluster: [RTIB, RTIB2, RTIB3]
  foot_cluster: [RLatFoot]
  shoulder: RSHO
  elbow: RELB
  wrist: [RWRA, RWRB]
