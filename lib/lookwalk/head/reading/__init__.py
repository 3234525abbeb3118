"""From users' IMU exports to recordings. `lookwalk.head` offers what is public of it."""

__all__: list[str] = []
