"""From recordings to cleaned yaw at 10 Hz, with a report on their quality."""
