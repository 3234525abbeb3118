# Synthetic data, offline. The notebooks' defaults are this study.
format_version: 1
