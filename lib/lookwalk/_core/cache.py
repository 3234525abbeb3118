"""Where lookwalk keeps what it can make again."""

import os
from pathlib import Path

import platformdirs


def cache_folder(kind: str) -> Path:
    """The folder for one kind of cached result, apart from every downloaded data set.

    Parameters
    ----------
    kind
        What is cached, such as "kernels" or "meshes".

    Returns
    -------
    Path
        A folder under `LOOKWALK_CACHE`, or else in the user's cache. It may not exist yet.
    """
    # Downloads go into the user's cache too, each under its data set's name.
    default = platformdirs.user_cache_path("lookwalk") / "computed"
    return Path(os.environ.get("LOOKWALK_CACHE") or default).expanduser() / kind
