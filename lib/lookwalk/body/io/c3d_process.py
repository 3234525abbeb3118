"""A script that turns trial.c3d, in the working folder, into plain arrays in trial.pickle."""

import pickle
import sys
from pathlib import Path


def limit_memory() -> None:
    """A damaged size field can make ezc3d ask for all the memory there is."""
    if sys.platform == "linux":
        import resource

        held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        most = held + 2**29 + 200 * Path("trial.c3d").stat().st_size
        if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (most, resource.RLIM_INFINITY))


def main() -> None:
    import ezc3d

    limit_memory()
    trouble = ""
    try:
        content = ezc3d.c3d("trial.c3d", extract_forceplat_data=True)
    except (RuntimeError, ValueError, OSError, IndexError) as error:
        content, trouble = ezc3d.c3d("trial.c3d"), str(error)
    groups = {
        group.upper(): {name.upper(): x["value"] for name, x in members.items() if "value" in x}
        for group, members in content["parameters"].items()
    }
    plates = [] if trouble else content["data"]["platform"]
    kept = ("force", "center_of_pressure", "Tz")
    plain = {
        "header": dict(content["header"]["points"]),
        "groups": groups,
        "points": content["data"]["points"][:3],
        "plates": [{name: plate[name] for name in kept} for plate in plates],
        "trouble": trouble,
    }
    Path("trial.pickle").write_bytes(pickle.dumps(plain))


if __name__ == "__main__":
    main()
