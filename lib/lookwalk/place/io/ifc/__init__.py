"""Read a building from an IFC model.

`ifc_text` checks the file, and `ifc_process` meshes it with ifcopenshell in a process of its own.
`ifc_cache` starts that process and keeps its results. `ifc_scene` makes the scene from them, with
the doors that `ifc_doors` measures.
"""
