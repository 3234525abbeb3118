"""A script that turns trial.c3d, in the working folder, into plain arrays in trial.pickle.

`c3d` runs it in a process of its own. It imports nothing of lookwalk, so that it starts quickly.
"""

import pickle
import sys
from pathlib import Path

SOURCE = Path("trial.c3d")
RESULT = Path("trial.pickle")
# The memory that reading may take: this much, and this many times the file's size.
BASE_MEMORY_BYTES = 2**29
MEMORY_PER_FILE_BYTE = 200


def _limit_memory() -> None:
    """A damaged size field can make ezc3d ask for all the memory there is."""
    if sys.platform == "linux":
        import resource

        pages_in_use = int(Path("/proc/self/statm").read_text().split()[0])
        allowance_bytes = BASE_MEMORY_BYTES + MEMORY_PER_FILE_BYTE * SOURCE.stat().st_size
        limit_bytes = pages_in_use * resource.getpagesize() + allowance_bytes
        current_limit, _ = resource.getrlimit(resource.RLIMIT_AS)
        if current_limit == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (limit_bytes, resource.RLIM_INFINITY))


def _main() -> None:
    """Read the file, and store what it holds."""
    import ezc3d

    _limit_memory()
    c3d = ezc3d.c3d(str(SOURCE))
    parameters = {
        group.upper(): {
            name.upper(): member["value"] for name, member in members.items() if "value" in member
        }
        for group, members in c3d["parameters"].items()
    }
    content = {
        "rate_hz": c3d["header"]["points"]["frame_rate"],
        "first_frame": c3d["header"]["points"]["first_frame"],
        "parameters": parameters,
        "points": c3d["data"]["points"][:3],
        "analogs": c3d["data"]["analogs"][0],
    }
    RESULT.write_bytes(pickle.dumps(content))


if __name__ == "__main__":
    _main()
