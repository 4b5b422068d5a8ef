"""What a document tells its listeners."""

from enum import Flag, auto
from functools import cache
from typing import TYPE_CHECKING


class Update(Flag):
    """What a listener should look at again."""

    MODEL = auto()
    """Anything in the network but its findings."""
    FINDINGS = auto()
    BELIEFS = auto()
    SELECTION = auto()
    MESSAGE = auto()
    FILE = auto()
    JOBS = auto()
    REPLACED = auto()
    """Another model took this one's place. Comes with every other flag."""
    ARRANGED = auto()
    """Automatic layout moved the nodes."""
    HIGHLIGHT = auto()
    STEP = auto()
    """Another step of time is shown. Comes with FINDINGS and BELIEFS."""

    if not TYPE_CHECKING:
        # A click takes a thousand of these operations, which Flag works out slowly.
        __hash__ = object.__hash__
        __or__, __and__ = cache(Flag.__or__), cache(Flag.__and__)
        __bool__, __contains__ = cache(Flag.__bool__), cache(Flag.__contains__)


EVERYTHING = ~Update(0)
