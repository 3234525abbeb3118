# Real public data, downloaded once into LOOKWALK_DATA.
format_version: 1
head_dataset: classyglass
# These people walked and ran loops, so their heading of travel is taken out.
travel_actions: [walking, running]
motion_datasets: [biomechzoo, gait2354, opencap, stairs, implant_ps, implant_jw]
gait_norms: true
public_building: duplex
recorded_gaze: true
