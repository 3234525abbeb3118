"""IFC models, read through ifcopenshell."""
