"""One reader for tables however they were saved. Shared by the readers; not public."""

__all__: list[str] = []
