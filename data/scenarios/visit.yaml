# From the street, through the front door, to a talk with the two people in the foyer.
format_version: 1
scene: ../scenes/foyer.yaml
start: entrance
steps:
  - talk_to: host
    seconds: 16
