"""Files for other programs: GLB for game engines, and BCF for building modellers."""
