"""What a recipe was fitted to, kept so that a case file can be taken back or added to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from jtdesk.model.fingerprint import Fingerprint


class FittedNumber(NamedTuple):
    """It counts only while the node has a number of this `value`, so other edits can ignore it."""

    is_named: bool
    value: float
    before: float
    """What the expert gave."""
    information: float
    """What one case tells about it, which sets the width of its prior."""
    worth: float | None
    """How many cases `before` counts as, if that is stated."""


class FileLikelihood(NamedTuple):
    """A file's log likelihood near its fit, which holds nothing of any single case."""

    file: Fingerprint
    places: tuple[int, ...]
    """Of its numbers among the `FittedNumber`s, or -1 for one that has been retyped."""
    numbers: tuple[tuple[float, ...], ...]
    """For each: its cases, the point of expansion, the slope there, and the skewness."""
    curvature: tuple[tuple[int, int, float], ...]
    """The entries of their information matrix that are not 0."""

    @property
    def told(self) -> set[int]:
        """The places of the numbers that some case bore on."""
        return {at for at, own in zip(self.places, self.numbers, strict=True) if own[0]} - {-1}

    def moved(self, places: Mapping[int, int]) -> FileLikelihood:
        return self._replace(places=tuple(places.get(at, -1) for at in self.places))


@dataclass(frozen=True)
class Fit:
    numbers: tuple[FittedNumber, ...] = ()
    files: tuple[FileLikelihood, ...] = ()
    """The oldest first."""
