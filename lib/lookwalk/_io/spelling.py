"""Compare names regardless of their case and punctuation."""

import re
import unicodedata


def normalize_name(name: str) -> str:
    """Reduce a name to its letters and digits, in lower case.

    Parameters
    ----------
    name
        A name as someone typed it, such as a column heading or a marker label.

    Returns
    -------
    str
        The name without case, spaces or punctuation. A degree sign becomes ``deg``.

    Examples
    --------
    >>> normalize_name("Angle Z (°)")
    'anglezdeg'
    """
    # People type the ordinal indicator for a degree sign, and NFKC would turn it into an o.
    text = unicodedata.normalize("NFKC", name.replace("º", "°")).replace("°", "deg")
    return re.sub(r"[\W_]", "", text.casefold())
