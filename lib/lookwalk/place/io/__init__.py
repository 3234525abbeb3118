"""Scenes from YAML, meshes and IFC."""
