"""From cleaned yaw to orientation states and switches of direction."""
