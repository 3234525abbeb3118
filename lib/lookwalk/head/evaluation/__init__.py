"""How well an agent matches people."""
