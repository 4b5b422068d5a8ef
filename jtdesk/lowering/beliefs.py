"""The engine's answers, by node and state. Importing this does not import numba."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from jtdesk.inference.solution import Doubt, Solution
from jtdesk.lowering.density import Density
from jtdesk.model.named_findings import NamedFindings
from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.numeric_states import mean_and_spread
from jtdesk.model.strategy import Strategy

_UNTRUSTED = "This estimate cannot be trusted:"
_WARNINGS = {
    Doubt.NO_ERROR_BOUND: (
        "This method cannot tell how far off it is: any belief may be badly wrong."
    ),
    Doubt.NOT_CONVERGED: f"{_UNTRUSTED} the method did not converge.",
    Doubt.RUNS_DISAGREE: f"{_UNTRUSTED} its separate runs disagree.",
    Doubt.SAMPLING_DISAGREES: f"{_UNTRUSTED} the method “sampling” contradicts it.",
    Doubt.ZEROS: f"{_UNTRUSTED} some tables hold zeros, which this method handles badly.",
    Doubt.FEW_SAMPLES: f"{_UNTRUSTED} too few samples of the continuous nodes fit the findings.",
}


_Reader = Callable[[list[float]], dict[str, float]]


def _reader(states: tuple[str, ...], span: slice) -> _Reader:
    """Picks a node's beliefs out of all. That is most of a click on a small network."""
    i, j, k, m, n = range(span.start, span.start + 5)
    match states:
        case (a, b):
            return lambda values: {a: values[i], b: values[j]}
        case (a, b, c):
            return lambda values: {a: values[i], b: values[j], c: values[k]}
        case (a, b, c, d):
            return lambda values: {a: values[i], b: values[j], c: values[k], d: values[m]}
        case (a, b, c, d, e):
            return lambda v: {a: v[i], b: v[j], c: v[k], d: v[m], e: v[n]}
    # A copy has its final size at once, and so is filled sooner than a new dictionary.
    blank, places = dict.fromkeys(states, 0.0), list(enumerate(states, span.start))

    def read(values: list[float]) -> dict[str, float]:
        beliefs = blank.copy()
        for place, state in places:
            beliefs[state] = values[place]
        return beliefs

    return read


class Layout(NamedTuple):
    """Where each node's states lie in a solution's arrays."""

    by_name: dict[str, tuple[tuple[str, ...], slice]]
    by_address: dict[int, slice]
    nodes: Sequence[Node] = ()
    """In the order of both."""
    readers: dict[str, _Reader] | None = None
    """Each is made when its node is first read."""


class Beliefs(Mapping[str, dict[str, float]]):
    """Each node's probabilities given the findings. It never changes."""

    __slots__ = (
        "_by_address",
        "_by_name",
        "_densities",
        "_nodes",
        "_readers",
        "_solution",
        "_values",
        "asked",
        "is_density",
        "strategy",
    )

    def __init__(
        self,
        layout: Layout,
        solution: Solution,
        is_density: bool = False,
        densities: Mapping[int, Density] | None = None,
        strategy: Strategy | None = None,
    ) -> None:
        self.asked: tuple[Network, NamedFindings] | None = None
        """What `Engine.infer` was asked, for a notebook's diagram."""
        self.strategy = strategy
        """The policies that the beliefs follow. None unless the model is an influence diagram."""
        self._densities = densities
        self.is_density = is_density
        """Whether measured values make `log_evidence` the log of a density, which may pass 1."""
        self._by_name, self._by_address, self._nodes, readers = layout
        self._readers = {} if readers is None else readers
        self._solution = solution
        self._values: list[float] = solution.marginals.tolist()

    def __getitem__(self, name: str) -> dict[str, float]:
        try:
            return self._readers[name](self._values)
        except KeyError:
            pass
        return self._readers.setdefault(name, _reader(*self._by_name[name]))(self._values)

    def __getstate__(self) -> tuple[None, dict[str, object]]:
        """A reader cannot be pickled, as for another process."""
        return None, {name: getattr(self, name) for name in self.__slots__} | {"_readers": {}}

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def __repr__(self) -> str:
        return f"<Beliefs for {len(self)} nodes, {'exact' if self.exact else 'estimated'}>"

    def of(self, address: int) -> list[float]:
        """A node's probabilities, in the order of its states."""
        return self._values[self._by_address[address]]

    def density(self, address: int) -> Density | None:
        """The belief in a continuous node, or None for any other."""
        return (self._densities or {}).get(address)

    @property
    def moments(self) -> dict[str, tuple[float, float]]:
        """The mean and standard deviation of each numeric node. An interval counts as uniform."""
        found = {}
        for address, node in zip(self._by_address, self._nodes, strict=False):
            density = self.density(address)
            own = density.moments if density else mean_and_spread(node, self.of(address))
            if own is not None and math.isfinite(sum(own)):
                found[node.name] = own
        return found

    def errors_of(self, address: int) -> list[float] | None:
        errors = self._solution.errors
        return None if errors is None else errors[self._by_address[address]].tolist()

    @property
    def log_evidence(self) -> float | None:
        """ln P(findings), or None from a method that has no estimate of it."""
        return self._solution.log_evidence

    @property
    def exact(self) -> bool:
        return self._solution.exact

    def is_exact(self, address: int) -> bool:
        """One node's belief may be exact while others rest on samples of continuous nodes."""
        estimated = self._solution.estimated
        return self.exact or (estimated is not None and address not in estimated)

    @property
    def estimated(self) -> list[str]:
        """The nodes whose beliefs are not exact."""
        pairs = zip(self._by_name, self._by_address, strict=True)
        return [name for name, address in pairs if not self.is_exact(address)]

    @property
    def warnings(self) -> tuple[str, ...]:
        """Why an estimate may not be trustworthy."""
        return tuple([_WARNINGS[doubt] for doubt in self._solution.doubts])

    @property
    def errors(self) -> "Beliefs | None":
        """The standard error of each probability, from the methods that sample."""
        errors = self._solution.errors
        if errors is None:
            return None
        return Beliefs(Layout(self._by_name, self._by_address), Solution(errors, None, exact=False))


@dataclass(frozen=True)
class Explanation:
    """The most probable combination of some nodes' states."""

    states: dict[str, str]
    log_probability: float
    """ln P(these states and the findings)."""
    probability: float
    """P(these states given the findings)."""
    exact: bool = True
    """False if it rests on samples of continuous nodes."""


class JointTable(dict[tuple[str, ...], float]):
    """The probability of each combination of some nodes' states."""

    exact = True
    """False if it rests on samples of continuous nodes."""
