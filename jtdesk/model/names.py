"""Making up identifiers, and matching names."""

import itertools
import re
import unicodedata
from collections.abc import Container

_ACCENTS = re.compile(r"[\u0300-\u036f]")


def identifier_for(title: str) -> str:
    """An identifier that is easy to type in a command: "Abnormal X-ray" gives Abnormal_X_ray."""
    return re.sub(r"\W+", "_", title).strip("_") or "node"


def unused(name: str, taken: Container[str], separator: str = "_") -> str:
    """`name`, or the first of name_2, name_3, ... that is not taken."""
    numbered = (f"{name}{separator}{number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)


def loose(name: str) -> str:
    """A name without what people vary as they type it: letter case, and _ for a space."""
    return name.casefold().replace("_", " ")


def searchable(text: str) -> str:
    """Without letter case and accents, so that "sjogren" finds Sjögren."""
    text = text.casefold()
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))
