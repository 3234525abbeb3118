"""Read what a marker's label may mean, by the words in `data/marker_vocabulary.yaml`."""

import re
from functools import cache, lru_cache
from itertools import product
from string import digits
from typing import Any, NamedTuple

from lookwalk._core.bundled import bundled
from lookwalk._io import normalize_name, read_yaml

ASPECTS = ("lateral", "medial", "centre")
# LS1 is on the left shank, and not on the sacrum.
SIDELESS_SITES = ("sacrum", "neck")
FRENCH_INITIALS = re.compile(r"(?P<site>[a-z])(?P<side>[gd])")
SEPARATOR = re.compile(r"[\W_]+")
# A separator, or the start of a capitalised word, as in WaistLFront.
WORD_BOUNDARY = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class Reading(NamedTuple):
    """One thing that a label may mean.

    Attributes
    ----------
    side
        "left", "right", or empty on the midline.
    site
        A site of the vocabulary, such as "knee". It is empty if only the side is understood.
    aspect
        One of `ASPECTS`, or empty if the label leaves it open.
    suffix
        The vocabulary's suffix with which the label ends, or empty.
    rank
        The label's number and its word's place in the vocabulary. The lowest is preferred.
    """

    side: str
    site: str
    aspect: str = ""
    suffix: str = ""
    rank: tuple[int, int] = (0, 0)


class _Site(NamedTuple):
    """A site of the vocabulary. `aspect_by_word` is in order of preference."""

    aspect_by_word: dict[str, str]
    stems: tuple[str, ...]
    is_midline: bool
    level: tuple[float, float]


def level_range(site: str) -> tuple[float, float]:
    """Look up where along a straight leg a site may lie.

    Parameters
    ----------
    site
        Its name in the vocabulary.

    Returns
    -------
    tuple of float
        The lowest and the highest level, with 0 at the foot and 1 at the pelvis.
    """
    return _sites()[site].level


@lru_cache(maxsize=4096)
def read_label(label: str) -> tuple[Reading, ...]:
    """List what a label may mean.

    Parameters
    ----------
    label
        Without a subject's prefix.

    Returns
    -------
    tuple of Reading
        At most one for each side and site.

    Examples
    --------
    >>> read_label("RMMAL")[0][:3]
    ('right', 'ankle', 'medial')
    >>> [reading.site for reading in read_label("L_SH")]
    ['shank_cluster', 'shoulder']
    """
    initials = FRENCH_INITIALS.fullmatch(normalize_name(label))
    if initials and initials["site"] in _vocabulary()["initials"]:
        label = f"{_vocabulary()['initials'][initials['site']]}_{initials['side']}"
    suffix = next((end for end in _vocabulary()["suffixes"] if label.lower().endswith(end)), "")
    splits = _split_off_side(label[: len(label) - len(suffix)])
    for equally_sure in splits:
        readings: dict[tuple[str, str], Reading] = {}
        for (side, rest), (name, site) in product(equally_sure, _sites().items()):
            is_allowed = name not in SIDELESS_SITES if side else site.is_midline
            if is_allowed and (meaning := _match_site(rest, site)):
                aspect, rank = meaning
                readings.setdefault((side, name), Reading(side, name, aspect, suffix, rank))
        if readings:
            return tuple(readings.values())
    sides = [side for equally_sure in splits for side, _ in equally_sure if side]
    return (Reading(sides[0], ""),) if sides else ()


def subject_prefixes(labels: list[str]) -> dict[str, int]:
    """Count the sites that are understood behind each prefix that a file's labels have.

    Parameters
    ----------
    labels
        The file's labels.

    Returns
    -------
    dict
        By prefix, with its separator. The empty prefix comes first.
    """
    sites: dict[str, set[tuple[str, str]]] = {"": set()}
    for label in labels:
        for end in (0, *(separator.end() for separator in SEPARATOR.finditer(label))):
            if ":" not in label[end:]:
                understood = {reading[:2] for reading in read_label(label[end:]) if reading.site}
                sites.setdefault(label[:end], set()).update(understood)
    return {prefix: len(understood) for prefix, understood in sites.items()}


@cache
def _vocabulary() -> dict[str, Any]:
    """The shipped file's content."""
    return read_yaml(bundled("data", "marker_vocabulary.yaml"), "marker set")


@cache
def _sites() -> dict[str, _Site]:
    """The vocabulary's sites, with each word also spelled with each aspect before and after it."""
    sites = {}
    for name, entry in _vocabulary()["sites"].items():
        open_words = entry.get("words", [])
        aspect_by_word = dict.fromkeys(open_words, "")
        for aspect in ASPECTS if entry.keys() & set(ASPECTS) else ():
            qualified = [
                spelling
                for word in open_words
                for qualifier in _vocabulary()["aspects"][aspect]
                for spelling in (word + qualifier, qualifier + word)
            ]
            for word in entry.get(aspect, []) + qualified:
                aspect_by_word.setdefault(word, aspect)
        low, high = map(float, entry["level"])
        positions = ["", *_vocabulary()["positions"]]
        stems = tuple(position + stem for position in positions for stem in entry.get("stems", ()))
        sites[name] = _Site(aspect_by_word, stems, "midline" in entry, (low, high))
    return sites


def _split_off_side(label: str) -> list[list[tuple[str, str]]]:
    """Each way to part a label into a side and the rest, in groups with the surest first.

    A side may be a word of its own, the first letters, absent, or the last letters before any
    number. So the "r" of L_Thigh_Upper is not taken for a side.
    """
    text = normalize_name(label)
    unnumbered = text.rstrip(digits)
    number = text[len(unnumbered) :]
    words = [normalize_name(word) for word in WORD_BOUNDARY.split(label.rstrip(digits))]
    spellings = [(side, form) for side, forms in _vocabulary()["sides"].items() for form in forms]
    as_word = [
        (side, "".join(words[:index] + words[index + 1 :]) + number)
        for side, form in spellings
        for index, word in enumerate(words)
        if word == form
    ]
    first = [(side, text.removeprefix(form)) for side, form in spellings if text.startswith(form)]
    last = [
        (side, unnumbered.removesuffix(form) + number)
        for side, form in spellings
        if unnumbered.endswith(form)
    ]
    return [as_word, first, [("", text)], last]


def _match_site(text: str, site: _Site) -> tuple[str, tuple[int, int]] | None:
    """The aspect and the rank that a label without its side has at a site, if it fits there."""
    unnumbered = text.rstrip(digits)
    number = int(text[len(unnumbered) :][:6] or 0)
    for word, word_number in ((text, 0), (unnumbered, number)):
        if word in site.aspect_by_word:
            return site.aspect_by_word[word], (word_number, list(site.aspect_by_word).index(word))
    return ("", (number, len(site.aspect_by_word))) if text.startswith(site.stems) else None
