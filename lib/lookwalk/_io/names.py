"""Compare names as people mean them."""

import re
import unicodedata


def normalize_name(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    text = unicodedata.normalize("NFKC", name.replace("º", "°")).replace("°", "deg")
    return re.sub(r"[\W_]", "", text.casefold())
