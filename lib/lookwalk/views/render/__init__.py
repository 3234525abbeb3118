"""Planned motion as shaded stills, GIF films and 3D playback in a browser."""
