"""Execute steps, each in its own process, here or on a cluster, or reuse earlier ones."""
