"""The parameters that describe head motion in each action: their records, estimation and file."""
