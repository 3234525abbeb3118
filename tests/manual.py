"""The user docs, as they are now and as the last release had them."""

import io
import re
import subprocess
import tarfile
from functools import cache

from support import ROOT

LAST_RELEASE = "9495e2d"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@cache
def released_archive():
    """The last release's files, or None where there is no git history, as in a downloaded zip."""
    try:
        archive = subprocess.check_output(
            ["git", "archive", LAST_RELEASE], cwd=ROOT, stderr=subprocess.DEVNULL
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    return tarfile.open(fileobj=io.BytesIO(archive))


@cache
def page_texts():
    """Today's pages and then the released ones, each with its name."""
    texts = [(page.name, page.read_text(encoding="utf-8")) for page in PAGES]
    archive = released_archive()
    for name in archive.getnames() if archive else []:
        if re.fullmatch(r"README\.md|docs/.*\.md", name):
            texts.append((f"released {name}", archive.extractfile(name).read().decode()))
    return texts


def code_blocks(language):
    """Each distinct fenced block of a language, with the name of the first page that has it."""
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.M | re.S)
    blocks = {}
    for name, text in page_texts():
        for block in pattern.findall(text):
            blocks.setdefault(block, name)
    assert blocks, f"the docs have no block of {language}"
    return blocks
