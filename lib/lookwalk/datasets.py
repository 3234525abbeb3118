"""Public data sets: pinned addresses and hashes, downloaded once."""

import csv
import os
import sys
import tempfile
import zipfile
from pathlib import Path

import platformdirs

from lookwalk._core.bundled import bundled
from lookwalk._io import user_path
from lookwalk.errors import LookwalkError, require_choice

__all__ = ["credit", "fetch", "find"]

CREDITS = {
    "classyglass": "ClassyGlass Dataset, MU-Smart, CC BY 4.0",
    "biomechzoo": "biomechZoo sample study, Dixon et al., McGill MOTION Lab, MIT licence",
    "gait2354": "OpenSim's gait2354 example, no licence stated",
    "opencap": "OpenCap validation trials, Uhlrich et al., copies in a BSD repository",
    "stairs": "stair trials attributed to Falisse et al., in BSD and modified-GPL repositories",
    "norms": "mean gait curves of Bovi et al. 2011, no licence stated",
    "implant_ps": "Grand Challenge, Fregly et al. 2012, via Modenese et al. 2021, GPL-3 repository",
    "implant_jw": "Grand Challenge, Fregly et al. 2012, via Serrancolí 2020, no licence stated",
    "buildings": "Duplex by buildingSMART International 2020, CC BY 4.0; FZK house and Institute "
    "by IAI, Karlsruhe Institute of Technology, unrestricted with credit",
    "eye_head": "gaze shifts of Hooge, Niehorster, Nyström and Hessels 2024, CC BY-NC-SA 4.0",
    "saccades": "saccades of Larsson et al. 2013 and 2015 and Andersson et al. 2017, labelled by "
    "their coder RA, GPL-3",
}


def data_folder() -> Path:
    chosen = os.environ.get("LOOKWALK_DATA")
    return user_path(chosen or platformdirs.user_cache_dir("lookwalk"), Path.cwd())


def credit(name: str) -> str:
    """Who made a public data set, and on what terms it is shared."""
    require_choice("The data set", name, CREDITS)
    return CREDITS[name]


def fetch(name: str) -> Path:
    """The folder of a public data set, after downloading any file that is missing or damaged."""
    terms = credit(name)
    files = read_registry(bundled("data", "registry.csv"))
    download([file for file in files if file["file"].startswith(f"{name}/")], terms)
    return data_folder() / name


def find(name: str, stem: str) -> Path:
    """One file of a public data set, by its name without the extension."""
    files = [Path(each["file"]) for each in read_registry(bundled("data", "registry.csv"))]
    own = {each.stem: each for each in files if each.parts[0] == name}
    require_choice(f"A file of {name}", stem, own)
    return fetch(name).parent / own[stem]


def read_registry(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def download(files: list[dict[str, str]], terms: str) -> None:
    import pooch
    from tqdm import tqdm

    def is_intact(file: dict[str, str]) -> bool:
        path = folder / file["file"]
        return path.is_file() and pooch.file_hash(str(path)) == file["sha256"]

    folder = data_folder()
    wanted = [file for file in files if not is_intact(file)]
    if not wanted:
        return
    print(f"Downloading {terms}, into {folder}", file=sys.stderr)
    pooch.get_logger().setLevel("WARNING")
    total = sum(int(file["bytes"]) for file in wanted)
    with tqdm(total=total, unit="B", unit_scale=True, mininterval=1, file=sys.stderr) as bar:
        for file in wanted:
            try:
                _retrieve(file, folder / file["file"])
            except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
                raise LookwalkError(
                    f"Could not download {file['file']} from {file['url']}: {error}\n"
                    "Finished files are kept, so the same command resumes. With no network, "
                    "set LOOKWALK_DATA to a folder that holds the data set."
                ) from None
            bar.update(int(file["bytes"]))


def _retrieve(file: dict[str, str], target: Path) -> None:
    """An address of the form `archive.zip#member` is one file inside an archive."""
    import pooch

    url, _, member = file["url"].partition("#")

    def unzipping(url: str, output: str, store: object) -> None:
        with tempfile.TemporaryFile() as archive:
            pooch.HTTPDownloader()(url, archive, store)
            Path(output).write_bytes(zipfile.ZipFile(archive).read(member))

    downloader = unzipping if member else None
    pooch.retrieve(url, file["sha256"], target.name, target.parent, downloader=downloader)
