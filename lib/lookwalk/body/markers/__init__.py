"""From markers to segment poses."""
