# Through a door, to a light switch and a shelf, and up a winding stair.
format_version: 1
scene: ../scenes/house.yaml
start: entrance
steps:
  - open_door: hall_door
  - operate: light_switch
  - reach: shelf
    hand: left
  - go_to: gallery
