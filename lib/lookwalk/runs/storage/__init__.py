"""What a run leaves on disk: its folder, manifest, result files and report."""
