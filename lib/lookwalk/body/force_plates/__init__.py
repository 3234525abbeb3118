"""Force plates: cleaning their signals, and assigning them to feet."""
