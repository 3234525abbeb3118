"""Rewrite outputs/reference/ and the README's film from a fresh run of the demo study."""

import shutil
import tempfile

import pandas as pd

from lookwalk import runs
from lookwalk._core.bundled import bundled

SMALL_BYTES = 78_000

reference = bundled("outputs", "reference")
with tempfile.TemporaryDirectory() as out:
    run = runs.run("demo", out=out)
    shutil.rmtree(reference, ignore_errors=True)
    for path in sorted(run.glob("*/*.csv")):
        if path.stat().st_size <= SMALL_BYTES and not path.stem.endswith("_published"):
            target = reference / path.relative_to(run)
            target.parent.mkdir(parents=True, exist_ok=True)
            # Rounded, so that the last digits of another machine make no diff.
            table = pd.read_csv(path, keep_default_na=False, na_values="")
            table.to_csv(target, index=False, float_format="%.8g", lineterminator="\n")
    shutil.copy(run / "11_virtual_human/visit.gif", bundled("docs", "pictures", "visit.gif"))
