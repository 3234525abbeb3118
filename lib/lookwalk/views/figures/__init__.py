"""Static figures, drawn with Matplotlib."""
